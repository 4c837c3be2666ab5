import java.util.*;

public class Distinct {
    public static int distinct(List<Integer> items) {
        List<Integer> seen = new ArrayList<>();
        for (Integer item : items) {
            if (!seen.contains(item)) seen.add(item);
        }
        return seen.size();
    }
}
