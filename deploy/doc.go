// Package deploy holds what runs beside a node: Prometheus rules, a Grafana
// dashboard and the packages' files. Its only Go code is their tests.
package deploy
