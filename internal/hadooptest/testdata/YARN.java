import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;

/** Each of these is a machine, with a DataNode and a NodeManager. */
final String[] hosts = {"127.0.0.2", "127.0.0.3", "127.0.0.4"};

/**
 * Runs HDFS and YARN on loopback, and writes a client's configuration into the folder that it is
 * given. It answers each line of input with "done", and stops at their end.
 */
void main(String[] args) throws Exception {
  var dir = Path.of(args[0]);
  DefaultMetricsSystem.setMiniClusterMode(true);
  var hdfs =
      new MiniDFSCluster.Builder(hdfsConf(), dir.resolve("data").toFile())
          .numDataNodes(hosts.length)
          .hosts(hosts)
          .build();
  var client = new Configuration(false);
  client.set("fs.defaultFS", "hdfs://127.0.0.1:" + hdfs.getNameNodePort());
  client.set("yarn.resourcemanager.hostname", "127.0.0.1");
  for (var port : List.of("", "scheduler.", "resource-tracker.", "admin.", "webapp.")) {
    client.set("yarn.resourcemanager." + port + "address", freeAddress("127.0.0.1"));
  }
  try (var out = Files.newOutputStream(dir.resolve("yarn-site.xml"))) {
    client.writeXml(out);
  }
  var conf = yarnConf(client, dir);
  var manager = startResourceManager(conf);
  for (var host : hosts) {
    startNodeManager(new YarnConfiguration(conf), host, dir.resolve(host));
  }
  do {
    while (manager.getResourceScheduler().getNumClusterNodes() < hosts.length) {
      Thread.sleep(50);
    }
    IO.println("done");
    if ("restart".equals(IO.readln())) {
      manager.stop();
      manager = startResourceManager(conf);
    } else {
      System.exit(0);
    }
  } while (true);
}

Configuration hdfsConf() {
  var conf = new HdfsConfiguration();
  conf.set("dfs.namenode.fs-limits.min-block-size", "1");
  return conf;
}

String freeAddress(String host) throws Exception {
  try (var socket = new ServerSocket(0, 1, InetAddress.getByName(host))) {
    return host + ":" + socket.getLocalPort();
  }
}

YarnConfiguration yarnConf(Configuration client, Path dir) {
  var conf = new YarnConfiguration();
  client.forEach(entry -> conf.set(entry.getKey(), entry.getValue()));
  Map.ofEntries(
          Map.entry("scheduler.capacity.root.queues", "default,reports"),
          Map.entry("scheduler.capacity.root.default.capacity", "50"),
          Map.entry("scheduler.capacity.root.default.user-limit-factor", "2"),
          Map.entry("scheduler.capacity.root.reports.capacity", "50"),
          Map.entry("scheduler.capacity.root.reports.user-limit-factor", "2"),
          Map.entry("scheduler.capacity.maximum-am-resource-percent", "1"),
          Map.entry("resourcemanager.recovery.enabled", "true"),
          Map.entry("resourcemanager.fs.state-store.uri", dir.resolve("state").toUri().toString()),
          Map.entry("resourcemanager.work-preserving-recovery.scheduling-wait-ms", "500"),
          Map.entry("resourcemanager.connect.retry-interval.ms", "200"),
          Map.entry("resourcemanager.nodemanagers.heartbeat-interval-ms", "200"),
          Map.entry("nodemanager.disk-health-checker.enable", "false"),
          Map.entry("nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage", "100"),
          Map.entry("nodemanager.container-monitor.interval-ms", "1000"))
      .forEach((key, value) -> conf.set("yarn." + key, value));
  return conf;
}

ResourceManager startResourceManager(YarnConfiguration conf) {
  var manager =
      new ResourceManager() {
        @Override
        protected void startWepApp() {}
      };
  manager.init(new YarnConfiguration(conf));
  manager.start();
  return manager;
}

void startNodeManager(YarnConfiguration conf, String host, Path dir) throws Exception {
  NetUtils.addStaticResolution(host, host); // The DataNode has made it a name of 127.0.0.1.
  conf.set("yarn.nodemanager.hostname", host);
  conf.set("yarn.nodemanager.bind-host", host);
  for (var port : List.of("", "localizer.", "webapp.")) {
    conf.set("yarn.nodemanager." + port + "address", freeAddress(host));
  }
  conf.set("yarn.nodemanager.local-dirs", dir.resolve("local").toString());
  conf.set("yarn.nodemanager.log-dirs", dir.resolve("logs").toString());
  var manager = new NodeManager();
  manager.init(conf);
  manager.start();
}
