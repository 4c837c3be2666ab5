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
        balance -= cents;
    }

    public void transferTo(Account other, int cents) {
        withdraw(cents);
        other.deposit(cents);
    }
}
