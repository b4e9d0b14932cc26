import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.Scanner;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Tuple2;

/** The twin of examples/pagerank. It ranks the pages of a file once for each output folder that it reads. */
public final class PageRank {
  private static final double DAMPING = 0.85;

  public static void main(String[] args) {
    try (var spark = new JavaSparkContext(new SparkConf().setAppName("PageRank"));
        var folders = new Scanner(System.in)) {
      while (folders.hasNextLine()) {
        var links = spark.textFile(args[0], spark.defaultParallelism()).mapToPair(PageRank::parseLink).distinct();
        var targets = links.groupByKey().cache();
        var ranks = targets.mapValues(pages -> 1.0);
        for (int i = Integer.parseInt(args[1]); i > 0; i--) {
          ranks = targets.join(ranks)
              .flatMapToPair(PageRank::shareRank)
              .reduceByKey(Double::sum)
              .mapValues(received -> 1 - DAMPING + DAMPING * received);
        }
        ranks.saveAsTextFile(folders.nextLine());
        targets.unpersist();
        System.out.println("saved");
      }
    }
  }

  private static Tuple2<String, String> parseLink(String line) {
    int space = line.indexOf(' ');
    return new Tuple2<>(line.substring(0, space), line.substring(space + 1));
  }

  private static Iterator<Tuple2<String, Double>> shareRank(Tuple2<String, Tuple2<Iterable<String>, Double>> page) {
    var targets = page._2()._1();
    int count = Iterables.size(targets);
    Double share = page._2()._2() / count;
    var shares = new ArrayList<Tuple2<String, Double>>(count + 1);
    for (var target : targets) {
      shares.add(new Tuple2<>(target, share));
    }
    shares.add(new Tuple2<>(page._1(), 0.0));
    return shares.iterator();
  }
}
