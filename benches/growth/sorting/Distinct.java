import java.util.*;

public class Distinct {
    public static int distinct(List<Integer> items) {
        return new TreeSet<>(items).size();
    }
}
