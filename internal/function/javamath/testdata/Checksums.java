import java.util.function.DoubleBinaryOperator;

/** Prints the checksums that javamath_test.go expects. Run it with: java Checksums.java */
class Checksums {
  static long state;

  static double next(int spread) {
    state = state * 6364136223846793005L + 1442695040888963407L;
    return Math.scalb((double) (state >> 11), -52 + spread - (int) (state >>> 32 & 15));
  }

  static void print(String name, int spread, DoubleBinaryOperator f) {
    long sum = state = 0;
    for (int i = 0; i < 100_000; i++) {
      sum = sum * 31 + Double.doubleToLongBits(f.applyAsDouble(next(spread), next(spread)));
    }
    System.out.printf("%s %#x%n", name, sum);
  }

  public static void main(String[] args) {
    print("exp", 10, (x, y) -> StrictMath.exp(x));
    print("log", 8, (x, y) -> StrictMath.log(x));
    print("log10", 8, (x, y) -> StrictMath.log10(x));
    print("pow", 8, StrictMath::pow);
    print("hypot", 8, StrictMath::hypot);
    print("sinh", 10, (x, y) -> StrictMath.sinh(x));
    print("cosh", 10, (x, y) -> StrictMath.cosh(x));
    print("tanh", 6, (x, y) -> StrictMath.tanh(x));
    print("asin", 1, (x, y) -> StrictMath.asin(x));
    print("acos", 1, (x, y) -> StrictMath.acos(x));
    print("atan", 8, (x, y) -> StrictMath.atan(x));
    print("atan2", 8, StrictMath::atan2);
    print("expm1", 8, (x, y) -> StrictMath.expm1(x));
    print("log1p", 8, (x, y) -> StrictMath.log1p(x));
    print("cbrt", 8, (x, y) -> StrictMath.cbrt(x));
  }
}
