import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;

/**
 * Runs two NameNodes and three DataNodes on loopback, and writes a client's configuration into the
 * folder that it is given. It answers each line of input with "done", and stops at their end.
 */
void main(String[] args) throws Exception {
  var dir = Path.of(args[0]);
  var conf = new HdfsConfiguration();
  conf.set("dfs.blocksize", "1m");
  conf.set("dfs.namenode.fs-limits.min-block-size", "1");
  conf.set("dfs.heartbeat.interval", "1");
  var cluster =
      new MiniDFSCluster.Builder(conf, dir.resolve("data").toFile())
          .nnTopology(MiniDFSNNTopology.simpleHATopology())
          .numDataNodes(3)
          .hosts(new String[] {"node0", "node1", "node2"})
          .build();
  try {
    int active = 1;
    cluster.transitionToActive(active);
    cluster.waitActive();
    writeClientConf(cluster, dir);
    MiniDFSCluster.DataNodeProperties stopped = null;
    IO.println("done");
    for (String line; (line = IO.readln()) != null; IO.println("done")) {
      var words = line.split(" ");
      switch (words[0]) {
        case "stop" -> stopped = cluster.stopDataNode(0);
        case "notice" -> {
          for (int i = 0; i < 2; i++) {
            var manager = cluster.getNamesystem(i).getBlockManager().getDatanodeManager();
            manager.removeDatanode(stopped.getDatanode().getDatanodeId());
          }
        }
        case "restart" -> {
          cluster.restartDataNode(stopped, true);
          cluster.waitActive();
        }
        case "failover" -> {
          cluster.transitionToStandby(active);
          cluster.transitionToActive(active = 1 - active);
        }
        case "erasure-code" ->
            cluster.getNameNodeRpc(active).setErasureCodingPolicy(words[1], "RS-6-3-1024k");
        default -> throw new IllegalArgumentException(line);
      }
    }
  } finally {
    cluster.shutdown();
  }
  System.exit(0);
}

void writeClientConf(MiniDFSCluster cluster, Path dir) throws Exception {
  var conf = new Configuration(false);
  conf.set("fs.defaultFS", "hdfs://mini");
  conf.set("dfs.nameservices", "mini");
  conf.set("dfs.ha.namenodes.mini", "nn0,nn1");
  for (int i = 0; i < 2; i++) {
    conf.set("dfs.namenode.rpc-address.mini.nn" + i, "127.0.0.1:" + cluster.getNameNodePort(i));
  }
  try (var out = Files.newOutputStream(dir.resolve("core-site.xml"))) {
    conf.writeXml(out);
  }
}
