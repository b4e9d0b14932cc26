package yarn

import (
	"context"
	"fmt"
	"maps"
	"net"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/gosql/gosql/internal/cluster"
	"github.com/gosql/gosql/internal/hadooprpc"
)

const (
	heartbeatInterval = time.Second
	// hostWait is how long an order holds out for its host. YARN offers another after a few heartbeats, or by a stale count.
	hostWait      = 3 * time.Second
	anywhere      = "*"
	notRegistered = "ApplicationMasterNotRegisteredException"
)

// allocator is the Manager in an ApplicationMaster. Its heartbeats tell YARN what is wanted, and bring what has happened.
type allocator struct {
	rm       *resourceManager
	user     string
	host     string
	port     int
	launch   message
	racks    map[string]string // by host
	lifetime context.Context
	end      context.CancelCauseFunc
	beating  sync.WaitGroup
	changed  chan struct{}

	mu         sync.Mutex
	sizes      []cluster.Size // YARN takes one size a priority, so that is an index into these
	waiting    []*order
	running    map[int64]*order // by the container's number
	spares     []message        // containers on other hosts, for the orders that wait in vain
	releases   []message
	nodeTokens map[string]*hadooprpc.Token // by address
	asked      map[ask]int
}

// order is a call of Run.
type order struct {
	cluster.Request
	priority  int64
	firmUntil time.Time // it takes no other host before
	container message   // set before granted is closed
	granted   chan struct{}
	exit      chan *cluster.Exit
}

type ask struct {
	priority int64
	place    string // a host, a rack or anywhere
}

// The fields of a Container.
const containerID, containerNode, containerWeb, containerPriority, containerToken = 1, 2, 3, 5, 6

func numberOf(containerID message) int64 { return containerID.Number(3) }

func addressOf(node message) string {
	return net.JoinHostPort(node.Text(1), strconv.FormatInt(node.Number(2), 10))
}

func newAllocator(t *cluster.Ticket, stage staging) (*allocator, error) {
	a := &allocator{racks: map[string]string{}, changed: make(chan struct{}, 1), running: map[int64]*order{}, nodeTokens: map[string]*hadooprpc.Token{}}
	a.lifetime, a.end = context.WithCancelCause(context.Background())
	client, err := newClient(t.Hadoop)
	if err != nil {
		return nil, err
	}
	const runningNodes = 2
	nodes, err := client.call(a.lifetime, "getClusterNodes", message{}.WithNumber(1, runningNodes))
	if err != nil {
		return nil, err
	}
	for _, node := range nodes.All(1) {
		a.racks[node.Text(1, 1)] = node.Text(3)
	}
	token, err := masterToken()
	if err != nil {
		return nil, err
	}
	if a.rm, err = newResourceManager(t.Hadoop, hadooprpc.Client{Protocol: masterProtocol, Token: token}, "scheduler.address", "8030"); err != nil {
		return nil, err
	}
	a.user = client.User
	a.launch, err = stage.launchContext(a.lifetime)
	return a, err
}

func (a *allocator) start() { a.beating.Go(func() { a.end(a.beat()) }) }

func (a *allocator) Close(error) {
	a.end(nil)
	a.beating.Wait()
}

func (a *allocator) beat() error {
	for responseID := int64(0); ; {
		request, interval := a.nextRequest()
		reply, err := a.rm.call(a.lifetime, "allocate", request.WithNumber(4, responseID))
		if hadooprpc.IsException(err, notRegistered) { // The ResourceManager has restarted.
			err = a.register()
		}
		if err != nil {
			return err
		}
		responseID = reply.Number(2)
		a.take(reply)
		select {
		case <-a.lifetime.Done():
			return nil
		case <-a.changed:
		case <-time.After(interval):
		}
	}
}

// nextRequest returns an AllocateRequest. Its counts are totals, and a host must come with its rack and with anywhere.
func (a *allocator) nextRequest() (request message, interval time.Duration) {
	a.mu.Lock()
	defer a.mu.Unlock()
	wanted := map[ask]int{}
	for _, o := range a.waiting {
		wanted[ask{o.priority, anywhere}]++
		if rack, ok := a.racks[o.Host]; ok {
			wanted[ask{o.priority, o.Host}]++
			wanted[ask{o.priority, rack}]++
		}
	}
	all := maps.Clone(wanted)
	maps.Copy(all, a.asked)
	for key := range all {
		request = request.With(1, message{}.With(1, message{}.WithNumber(1, key.priority)).With(2, key.place).
			With(3, resourceOf(a.sizes[key.priority-1])).WithNumber(4, int64(wanted[key])).WithNumber(5, 1))
	}
	for _, id := range a.releases {
		request = request.With(2, id)
	}
	if a.asked, a.releases = wanted, nil; len(wanted) > 0 {
		return request, pollInterval
	}
	return request, heartbeatInterval
}

// take reads an AllocateResponse.
func (a *allocator) take(reply message) {
	const allocated, completed, nodeTokens, masterToken = 3, 4, 9, 12
	a.mu.Lock()
	defer a.mu.Unlock()
	if token := reply.Get(masterToken); token != nil {
		a.rm.Token = hadooprpc.TokenOf(token)
	}
	for _, entry := range reply.All(nodeTokens) {
		a.nodeTokens[addressOf(entry.Get(1))] = hadooprpc.TokenOf(entry.Get(2))
	}
	containers := slices.Concat(a.spares, reply.All(allocated))
	for _, status := range reply.All(completed) {
		number := numberOf(status.Get(1))
		if o := a.running[number]; o != nil {
			delete(a.running, number)
			o.exit <- &cluster.Exit{Status: int(status.Number(4)), Reason: fmt.Sprint("exit status ", status.Number(4)), Log: status.Text(3)}
		}
		containers = slices.DeleteFunc(containers, func(container message) bool { return numberOf(container.Get(containerID)) == number })
	}
	for _, anyHost := range []bool{false, true} {
		containers = slices.DeleteFunc(containers, func(container message) bool { return a.grant(container, anyHost) })
	}
	a.spares = containers[:min(len(containers), len(a.waiting))]
	for _, surplus := range containers[len(a.spares):] {
		a.releases = append(a.releases, surplus.Get(containerID))
	}
}

func (a *allocator) grant(container message, anyHost bool) bool {
	at := slices.IndexFunc(a.waiting, func(o *order) bool {
		return o.priority == container.Number(containerPriority, 1) && (o.Host == container.Text(containerNode, 1) || anyHost && time.Now().After(o.firmUntil))
	})
	if at < 0 {
		return false
	}
	o := a.waiting[at]
	o.container, a.running[numberOf(container.Get(containerID))], a.waiting = container, o, slices.Delete(a.waiting, at, at+1)
	close(o.granted)
	return true
}

func (a *allocator) change(edit func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	edit()
	select {
	case a.changed <- struct{}{}:
	default:
	}
}

func (a *allocator) Run(ctx context.Context, r cluster.Request) error {
	o := &order{Request: r, granted: make(chan struct{}), exit: make(chan *cluster.Exit, 1)}
	if _, known := a.racks[r.Host]; known {
		o.firmUntil = time.Now().Add(hostWait)
	}
	a.change(func() {
		if !slices.Contains(a.sizes, r.Size) {
			a.sizes = append(a.sizes, r.Size)
		}
		o.priority, a.waiting = int64(slices.Index(a.sizes, r.Size)+1), append(a.waiting, o)
	})
	defer a.change(func() { a.withdraw(o) })
	for granted := o.granted; ; granted = nil {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-a.lifetime.Done():
			return context.Cause(a.lifetime)
		case exit := <-o.exit:
			name := containerName(o.container.Get(containerID))
			exit.Where = fmt.Sprintf("http://%s/node/containerlogs/%s/%s or `yarn logs -containerId %[2]s`", o.container.Text(containerWeb), name, a.user)
			return exit
		case <-granted:
			if err := a.startContainer(ctx, o); err != nil {
				return cluster.ExitOf(fmt.Errorf("the NodeManager at %s did not start it: %w", addressOf(o.container.Get(containerNode)), err))
			}
		}
	}
}

func (a *allocator) withdraw(o *order) {
	a.waiting = slices.DeleteFunc(a.waiting, func(other *order) bool { return other == o })
	if id := o.container.Get(containerID); a.running[numberOf(id)] == o {
		delete(a.running, numberOf(id))
		a.releases = append(a.releases, id)
	}
}

func (a *allocator) startContainer(ctx context.Context, o *order) error {
	node, env := o.container.Get(containerNode), o.Env()
	env[cluster.HostVariable] = node.Text(1)
	a.mu.Lock()
	nodeManager := hadooprpc.Client{Protocol: containerProtocol, Token: a.nodeTokens[addressOf(node)]}
	a.mu.Unlock()
	request := message{}.With(1, inRole(a.launch, cluster.ContainerRole, env)).With(2, o.container.Get(containerToken))
	reply, err := nodeManager.Call(ctx, addressOf(node), "startContainers", message{}.With(1, request))
	if failure := reply.Get(3, 2); failure != nil {
		return &hadooprpc.RemoteError{Class: failure.Text(3), Text: failure.Text(1)}
	}
	return err
}

func containerName(id message) string {
	const epochShift = 40
	attempt, epoch := id.Get(2), ""
	if restarts := numberOf(id) >> epochShift; restarts > 0 {
		epoch = fmt.Sprintf("e%02d_", restarts)
	}
	return fmt.Sprintf("container_%s%d_%04d_%02d_%06d", epoch, attempt.Number(1, 2), attempt.Number(1, 1), attempt.Number(2), numberOf(id)&(1<<epochShift-1))
}
