package helm

import (
	"maps"
	"regexp"
	"slices"
)

// object has the fields that the tests read, of every kind that the chart makes.
type object struct {
	Kind     string
	Metadata metadata
	Spec     struct {
		Selector selector
		// Deployment
		Replicas *int
		Template struct {
			Metadata metadata
			Spec     podSpec
		}
		// PodDisruptionBudget
		MaxUnavailable int    `yaml:"maxUnavailable"`
		UnhealthyPods  string `yaml:"unhealthyPodEvictionPolicy"`
		// Service
		Ports []struct {
			Name       string
			TargetPort int `yaml:"targetPort"`
		}
		// Ingress
		Rules []struct {
			Host string
			HTTP struct {
				Paths []struct {
					Path    string
					Backend struct{ Service struct{ Name string } }
				}
			}
		}
		// PodMonitor
		Scrapes []struct {
			Port, Path    string
			Authorization struct{ Credentials secretKey }
			Relabelings   []struct{ Replacement string }
		} `yaml:"podMetricsEndpoints"`
		// PrometheusRule
		Groups []map[string]any
	}
}

type metadata struct {
	Name   string
	Labels map[string]string
}

type selector struct {
	OfService   map[string]string `yaml:",inline"`
	MatchLabels map[string]string `yaml:"matchLabels"`
	Expressions []struct {
		Key, Operator string
		Values        []string
	} `yaml:"matchExpressions"`
}

func (s selector) matches(labels map[string]string) bool {
	with := maps.Clone(labels)
	maps.Copy(with, s.OfService)
	maps.Copy(with, s.MatchLabels)
	for _, e := range s.Expressions {
		if slices.Contains(e.Values, labels[e.Key]) == (e.Operator == "NotIn") {
			return false
		}
	}
	return maps.Equal(with, labels)
}

type podSpec struct {
	ServiceLinks *bool `yaml:"enableServiceLinks"`
	Token        *bool `yaml:"automountServiceAccountToken"`
	Grace        int   `yaml:"terminationGracePeriodSeconds"`
	Security     struct {
		NonRoot bool   `yaml:"runAsNonRoot"`
		User    uint32 `yaml:"runAsUser"`
		Group   uint32 `yaml:"runAsGroup"`
	} `yaml:"securityContext"`
	Containers []container
}

type container struct {
	Image string
	Args  []string
	Env   []struct {
		Name, Value string
		From        struct {
			Secret secretKey `yaml:"secretKeyRef"`
		} `yaml:"valueFrom"`
	}
	Ports []struct {
		Name   string
		Number int `yaml:"containerPort"`
	}
	Startup   probe `yaml:"startupProbe"`
	Liveness  probe `yaml:"livenessProbe"`
	Readiness probe `yaml:"readinessProbe"`
	Lifecycle struct {
		PreStop struct{ Sleep struct{ Seconds int } } `yaml:"preStop"`
	}
	Security struct {
		ReadOnly   bool  `yaml:"readOnlyRootFilesystem"`
		Escalation *bool `yaml:"allowPrivilegeEscalation"`
	} `yaml:"securityContext"`
}

type probe struct {
	Get      struct{ Path, Port string } `yaml:"httpGet"`
	Period   int                         `yaml:"periodSeconds"`
	Failures int                         `yaml:"failureThreshold"`
}

type secretKey struct{ Name, Key string }

func (o object) container() container { return o.Spec.Template.Spec.Containers[0] }

var expansion = regexp.MustCompile(`\$\$|\$\(\w+\)`)

// environment is the container's, as the kubelet would make it.
func (o object) environment(secrets map[secretKey]string) map[string]string {
	variables := map[string]string{}
	for _, variable := range o.container().Env {
		variables[variable.Name] = secrets[variable.From.Secret] + expansion.ReplaceAllStringFunc(variable.Value, func(found string) string {
			if found == "$$" {
				return "$"
			}
			return variables[found[2:len(found)-1]]
		})
	}
	return variables
}
