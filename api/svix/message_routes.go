package svix

import (
	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/auth/access"
)

const (
	messagePath = appPath + "/msg/:msg"
	attemptPath = messagePath + "/attempt/:attempt"
)

func (h handlers) mountMessages(router *echo.Echo) {
	reader, admin := h.needWithQuery(access.Read), h.need(access.Admin)

	router.POST(appPath+"/msg", h.createMessage, h.needWithQuery(access.Publish))
	router.GET(appPath+"/msg", h.listMessages, reader)
	router.GET(messagePath, h.getMessage, reader)
	router.DELETE(messagePath+"/content", h.expungeMessage, admin)

	router.GET(appPath+"/attempt/endpoint/:endpoint", h.listAttempts, reader)
	router.GET(appPath+"/attempt/msg/:msg", h.listAttempts, reader)
	router.GET(messagePath+"/endpoint/:endpoint/attempt", h.listAttempts, reader) // only older SDKs have it
	router.GET(attemptPath, h.getAttempt, reader)
	router.DELETE(attemptPath+"/content", h.expungeAttempt, admin)

	router.GET(endpointPath+"/msg", h.listAttemptedMessages, reader)
	router.GET(messagePath+"/endpoint", h.listDestinations, reader)
	router.GET(endpointPath+"/stats", h.getStats, reader)

	router.POST(messagePath+"/endpoint/:endpoint/resend", h.resend, admin)
	router.POST(endpointPath+"/recover", h.recoverEndpoint, admin)
	router.POST(endpointPath+"/send-example", h.sendExample, admin)
}
