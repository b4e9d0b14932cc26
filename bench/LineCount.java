import java.util.Scanner;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Tuple2;

/** The twin of examples/linecount. It counts the lines of a file once for each output folder that it reads. */
public final class LineCount {
  public static void main(String[] args) {
    try (var spark = new JavaSparkContext(new SparkConf().setAppName("Line count"));
        var folders = new Scanner(System.in)) {
      while (folders.hasNextLine()) {
        spark.textFile(args[0], 3)
            .mapToPair(line -> new Tuple2<>(line, 1))
            .reduceByKey(Integer::sum)
            .saveAsTextFile(folders.nextLine());
        System.out.println("saved");
      }
    }
  }
}
