package cluster

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"
	"go.temporal.io/api/workflowservice/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

// These settings are only read. Nothing connects to them.
func TestSettings(t *testing.T) {
	profiles := write(t, t.TempDir(), "temporal.toml",
		"[profile.studio]\naddress = \"file.invalid:1\"\nnamespace = \"filed\"\n")
	const variables = "TEMPORAL_ADDRESS=env.invalid:2 TEMPORAL_NAMESPACE=games TEMPORAL_TASK_QUEUE=nightly"
	for _, c := range []struct{ env, flags, want string }{
		{"", "", "127.0.0.1:7233 default oddsmith plain"},
		{"TEMPORAL_ADDRESS= TEMPORAL_NAMESPACE=", "", "127.0.0.1:7233 default oddsmith plain"},
		{variables, "", "env.invalid:2 games nightly plain"},
		{variables, "--address flag.invalid:3 --namespace n --task-queue q", "flag.invalid:3 n q plain"},
		{"", "--config-file FILE --profile studio", "file.invalid:1 filed oddsmith plain"},
		{"TEMPORAL_PROFILE=studio TEMPORAL_NAMESPACE=games", "--config-file FILE",
			"file.invalid:1 games oddsmith plain"},
		{"", "--tls", "oddsmith tls"},
		{"", "--tls-server-name x", "oddsmith tls"},
		{"TEMPORAL_TLS=true", "", "oddsmith tls"},
		{"TEMPORAL_TLS=true", "--tls=false", "oddsmith plain"},
		{"TEMPORAL_API_KEY=k", "", "oddsmith tls"},
		{"", "--api-key k --tls=false", "oddsmith plain"},
		{"", "--config-file FILE --profile typo", "unable to find profile typo"},
		{"", "--config-file missing.toml", "missing.toml"},
		{"TEMPORAL_CONFIG_FILE=missing.toml", "", "TEMPORAL_CONFIG_FILE: stat missing.toml"},
		{"TEMPORAL_CONFIG_FILE=missing.toml", "--config-file FILE --profile studio", "file.invalid:1 filed"},
		{"", "--config-file FILE --profile studio --tls", "temporal.toml --profile studio --tls\n"},
		{"TEMPORAL_TLS=true", "--task-queue a$b", "worker --address 127.0.0.1:7233 --tls --task-queue 'a$b'\n"},
		{"", "--api-key sesame --tls=false", "--address 127.0.0.1:7233 --tls=false\nFirst put your API key"},
		{"", "--tls-cert-path alone.pem", "other must be present"},
		{"", "--tls-ca-path missing.pem", "missing.pem"},
		{"", "--address https://flag.invalid", "HOST:PORT, not a URL"},
	} {
		t.Run(c.env+" "+c.flags, func(t *testing.T) {
			for variable := range strings.FieldsSeq(c.env) {
				name, value, _ := strings.Cut(variable, "=")
				t.Setenv(name, value)
			}
			var flags connectionFlags
			set := pflag.NewFlagSet("", pflag.ContinueOnError)
			flags.declare(set)
			args := strings.Fields(c.flags)
			if i := slices.Index(args, "FILE"); i >= 0 {
				args[i] = profiles
			}
			must(t, set.Parse(args))
			to, err := flags.resolve()
			security := map[bool]string{false: "plain", true: "tls"}[to.options.ConnectionOptions.TLS != nil]
			got := fmt.Sprintln(to.options.HostPort, to.options.Namespace, to.taskQueue, security, err,
				to.workerCommand())
			if !strings.Contains(got, c.want) || strings.Contains(got, "sesame") {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

// A mock is a server that refuses every study, and says what it was sent.
type mock struct {
	workflowservice.UnimplementedWorkflowServiceServer
	address string
}

func startMock(t *testing.T, security *tls.Config) *mock {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	var options []grpc.ServerOption
	if security != nil {
		options = append(options, grpc.Creds(credentials.NewTLS(security)))
	}
	m, s := &mock{address: listener.Addr().String()}, grpc.NewServer(options...)
	workflowservice.RegisterWorkflowServiceServer(s, m)
	go func() { _ = s.Serve(listener) }()
	t.Cleanup(s.Stop)
	return m
}

func (*mock) GetSystemInfo(
	context.Context, *workflowservice.GetSystemInfoRequest,
) (*workflowservice.GetSystemInfoResponse, error) {
	return &workflowservice.GetSystemInfoResponse{}, nil
}

func (*mock) StartWorkflowExecution(
	ctx context.Context, r *workflowservice.StartWorkflowExecutionRequest,
) (*workflowservice.StartWorkflowExecutionResponse, error) {
	return nil, status.Errorf(codes.PermissionDenied, "saw %s in %s",
		metadata.ValueFromIncomingContext(ctx, "authorization"), r.GetNamespace())
}

// selfSigned writes a certificate that is its own authority, and its key.
func selfSigned(t *testing.T, name string) (certFile, keyFile string, pair tls.Certificate) {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	template := &x509.Certificate{
		DNSNames: []string{name}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
	}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	must(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	must(t, err)
	certFile = write(t, t.TempDir(), "cert.pem",
		string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert})))
	keyFile = write(t, t.TempDir(), "key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	pair, err = tls.LoadX509KeyPair(certFile, keyFile)
	must(t, err)
	return certFile, keyFile, pair
}

func TestTLSAndAPIKey(t *testing.T) {
	authority, _, serverPair := selfSigned(t, "server.test")
	cert, key, clientPair := selfSigned(t, "client.test")
	clients := x509.NewCertPool()
	clients.AddCert(clientPair.Leaf)
	m := startMock(t, &tls.Config{
		Certificates: []tls.Certificate{serverPair}, ClientCAs: clients, ClientAuth: tls.RequireAndVerifyClientCert,
	})
	run := func(timeout time.Duration, flags ...[]string) outcome {
		return command(t.Context(), programWith(usualSizes, timeout),
			append([]string{"run", camp, "--address", m.address}, slices.Concat(flags...)...)...)
	}
	trust := []string{"--tls-ca-path", authority, "--tls-server-name", "server.test"}
	identity := []string{"--tls-cert-path", cert, "--tls-key-path", key}

	run(ample, trust, identity, []string{"--api-key", "sesame", "--namespace", "games"}).is(t, 3,
		"saw [Bearer sesame] in games", "Check the API key")
	run(ample, identity, []string{"--tls-disable-host-verification"}).is(t, 3, "saw [] in default")
	for _, lacking := range [][]string{nil, trust, identity} {
		run(brief, lacking).is(t, 3, "no Temporal server answers", "TLS")
	}

	t.Setenv("TEMPORAL_TLS_SERVER_CA_CERT_PATH", authority)
	t.Setenv("TEMPORAL_TLS_SERVER_NAME", "server.test")
	t.Setenv("TEMPORAL_TLS_CLIENT_CERT_PATH", cert)
	t.Setenv("TEMPORAL_TLS_CLIENT_KEY_PATH", key)
	t.Setenv("TEMPORAL_API_KEY", "barley")
	run(ample).is(t, 3, "saw [Bearer barley]")
	if help := command(t.Context(), Program(), "worker", "--help"); !strings.Contains(help.stdout, defaultAddress) ||
		strings.Contains(help.stdout, "barley") {
		t.Errorf("the help should show the default address, and no key: %s", help)
	}
}
