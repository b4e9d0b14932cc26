import java.util.ArrayList;
import java.util.Iterator;
import java.util.Scanner;
import java.util.StringTokenizer;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Tuple2;

/** The twin of examples/wordcount. It counts the words of a file once for each output folder that it reads. */
public final class WordCount {
  public static void main(String[] args) {
    try (var spark = new JavaSparkContext(new SparkConf().setAppName("Word count"));
        var folders = new Scanner(System.in)) {
      while (folders.hasNextLine()) {
        spark.textFile(args[0], spark.defaultParallelism())
            .flatMap(WordCount::words)
            .mapToPair(word -> new Tuple2<>(word, 1))
            .reduceByKey(Integer::sum)
            .saveAsTextFile(folders.nextLine());
        System.out.println("saved");
      }
    }
  }

  private static Iterator<String> words(String line) {
    var words = new ArrayList<String>();
    for (var tokens = new StringTokenizer(line); tokens.hasMoreTokens(); ) {
      words.add(tokens.nextToken());
    }
    return words.iterator();
  }
}
