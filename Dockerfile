FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath \
    -ldflags="-s -w -X example.com/postrider/internal/node.version=$VERSION" -o /postrider ./cmd/postrider

FROM scratch
# Endpoints are called over TLS.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /postrider /postrider
USER 65532:65532
# The default, loopback, cannot be reached from outside a container.
ENV POSTRIDER_LISTEN=0.0.0.0:8080
EXPOSE 8080
ENTRYPOINT ["/postrider"]
CMD ["serve"]
