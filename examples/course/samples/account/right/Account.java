import java.util.ArrayList;
import java.util.List;

public class Account {
    private final List<Integer> history = new ArrayList<>();

    public int getBalance() {
        return history.stream().mapToInt(Integer::intValue).sum();
    }

    public void deposit(int cents) {
        if (cents < 1) throw new IllegalArgumentException();
        history.add(cents);
    }

    public void withdraw(int cents) {
        if (getBalance() < cents) throw new IllegalStateException();
        history.add(-cents);
    }

    public void transferTo(Account other, int cents) {
        withdraw(cents);
        other.deposit(cents);
    }
}
