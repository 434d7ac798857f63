// Package helm holds the Helm chart. Its only Go code is the chart's tests, which need no cluster.
package helm
