package cluster

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"

	"github.com/oddsmith/oddsmith/cmd/internal/cli"
	"github.com/oddsmith/oddsmith/sim"
)

const (
	defaultAddress   = "127.0.0.1:7233"
	defaultTaskQueue = "oddsmith"
)

// connectionFlags say where the cluster is. They have the names that the temporal program gives them.
type connectionFlags struct {
	set                                   *pflag.FlagSet
	address, namespace, taskQueue, apiKey string
	tls, anyHost                          bool
	cert, key, authority, serverName      string
	profile, configFile                   string
}

func (f *connectionFlags) declare(set *pflag.FlagSet) {
	f.set = set
	set.StringVar(&f.address, "address", "", "the Temporal server's `HOST:PORT` (default "+defaultAddress+")")
	set.StringVar(&f.namespace, "namespace", "",
		"the Temporal namespace `NAME` (default \""+client.DefaultNamespace+"\")")
	set.StringVar(&f.taskQueue, "task-queue", "",
		"the `NAME` that studies and their workers share (default \""+defaultTaskQueue+"\")")
	set.StringVar(&f.apiKey, "api-key", "", "the `KEY` to sign in with; TEMPORAL_API_KEY keeps it off the command line")
	set.BoolVar(&f.tls, "tls", false, "use TLS; implied by a key or any --tls- flag, unless --tls=false")
	set.StringVar(&f.cert, "tls-cert-path", "", "the client certificate's `FILE`")
	set.StringVar(&f.key, "tls-key-path", "", "the `FILE` of that certificate's private key")
	set.StringVar(&f.authority, "tls-ca-path", "", "the `FILE` of the authority that signed the server's certificate")
	set.StringVar(&f.serverName, "tls-server-name", "", "the `NAME` to expect in the server's certificate")
	set.BoolVar(&f.anyHost, "tls-disable-host-verification", false, "accept any certificate from the server")
	set.StringVar(&f.profile, "profile", "", "take these settings from the profile `NAME` of temporal.toml")
	set.StringVar(&f.configFile, "config-file", "", "read profiles from `FILE`")
}

// resolve lays the flags over Temporal's environment variables, and those over its profile.
func (f *connectionFlags) resolve() (endpoint, error) {
	// The library passes over a missing file, which would send the study to another server.
	from, file := "--config-file", f.configFile
	if file == "" {
		from, file = "TEMPORAL_CONFIG_FILE", os.Getenv("TEMPORAL_CONFIG_FILE")
	}
	if file != "" {
		if _, err := os.Stat(file); err != nil {
			return endpoint{}, cli.Usagef("%s: %v", from, err)
		}
	}
	profile, err := envconfig.LoadClientConfigProfile(envconfig.LoadClientConfigProfileOptions{
		ConfigFilePath: f.configFile, ConfigFileProfile: f.profile,
	})
	if err != nil {
		return endpoint{}, cli.Usagef("Temporal's settings: %v", err)
	}
	profile.Address = cmp.Or(f.address, profile.Address, defaultAddress)
	profile.Namespace = cmp.Or(f.namespace, profile.Namespace, client.DefaultNamespace)
	profile.APIKey = cmp.Or(f.apiKey, profile.APIKey)
	profile.TLS = f.secure(profile.TLS)
	if strings.HasPrefix(profile.Address, "http://") || strings.HasPrefix(profile.Address, "https://") {
		return endpoint{}, cli.Usagef("the server's address is HOST:PORT, not a URL like %q; for TLS, add --tls",
			profile.Address)
	}
	options, err := profile.ToClientOptions(envconfig.ToClientOptionsRequest{})
	if err != nil {
		return endpoint{}, cli.Usagef("Temporal's settings: %v", err)
	}
	queue := cmp.Or(f.taskQueue, os.Getenv("TEMPORAL_TASK_QUEUE"), defaultTaskQueue)
	return endpoint{options, queue, sim.Engine, f.repeated(options), f.apiKey != ""}, nil
}

// repeated lists the flags that were given, but for the key and the queue. It adds the address, the
// namespace and the use of TLS from wherever they came, as the next command may run on another machine.
func (f *connectionFlags) repeated(options client.Options) []string {
	words := []string{"--address", options.HostPort}
	if options.Namespace != client.DefaultNamespace || f.namespace != "" {
		words = append(words, "--namespace", options.Namespace)
	}
	if options.ConnectionOptions.TLS != nil && !f.set.Changed("tls") {
		words = append(words, "--tls")
	}
	f.set.VisitAll(func(flag *pflag.Flag) {
		name, value := "--"+flag.Name, flag.Value.String()
		switch {
		case !flag.Changed || slices.Contains([]string{"address", "namespace", "task-queue", "api-key"}, flag.Name):
		case flag.Value.Type() != "bool":
			words = append(words, name, value)
		case value == "true":
			words = append(words, name)
		default:
			words = append(words, name+"=false")
		}
	})
	return words
}

// secure applies the TLS flags to the settings from elsewhere. Nil is none.
func (f *connectionFlags) secure(tls *envconfig.ClientConfigTLS) *envconfig.ClientConfigTLS {
	given := false
	f.set.VisitAll(func(flag *pflag.Flag) { given = given || flag.Changed && strings.HasPrefix(flag.Name, "tls") })
	if !given {
		return tls
	}
	tls = cmp.Or(tls, &envconfig.ClientConfigTLS{})
	tls.Disabled = f.set.Changed("tls") && !f.tls
	if f.cert != "" {
		tls.ClientCertPath, tls.ClientCertData = f.cert, nil
	}
	if f.key != "" {
		tls.ClientKeyPath, tls.ClientKeyData = f.key, nil
	}
	if f.authority != "" {
		tls.ServerCACertPath, tls.ServerCACertData = f.authority, nil
	}
	tls.ServerName = cmp.Or(f.serverName, tls.ServerName)
	if f.set.Changed("tls-disable-host-verification") {
		tls.DisableHostVerification = f.anyHost
	}
	return tls
}
