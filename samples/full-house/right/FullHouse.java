// Says whether each poker hand of the input is a full house.
import java.util.Scanner;

public class FullHouse {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in).useDelimiter("[^0-9]+");
        while (in.hasNextInt()) {
            int[] seen = new int[13];
            int pairs = 0;
            for (int i = 0; i < 5; i++) {
                pairs += seen[in.nextInt() % 13]++;
            }
            // Three of a face make three pairs, and the other two make a fourth.
            System.out.println(pairs == 4 ? "Full house." : "Not a full house.");
        }
    }
}
