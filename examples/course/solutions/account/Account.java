/** A bank account that holds whole cents, and is never overdrawn. */
public class Account {
    private int balance;

    public int getBalance() {
        return balance;
    }

    public void deposit(int cents) {
        if (cents <= 0) {
            throw new IllegalArgumentException("a deposit must be positive");
        }
        balance += cents;
    }

    public void withdraw(int cents) {
        if (cents > balance) {
            throw new IllegalStateException("not enough money");
        }
        balance -= cents;
    }

    public void transferTo(Account other, int cents) {
        withdraw(cents);
        other.deposit(cents);
    }
}
