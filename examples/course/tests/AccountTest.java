import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AccountTest {
    private final Account account = new Account();

    @BeforeEach
    void open() {
        account.deposit(500);
    }

    @Test
    @DisplayName("A withdrawal lowers the balance")
    void withdraws() {
        account.withdraw(200);
        assertEquals(300, account.getBalance());
    }

    @ParameterizedTest(name = "A deposit of {0} is refused")
    @ValueSource(ints = {0, -5})
    void refusesDeposit(int cents) {
        assertThrows(IllegalArgumentException.class, () -> account.deposit(cents));
    }

    @Test
    @DisplayName("A withdrawal of more than the balance is refused")
    void refusesToOverdraw() {
        assertThrows(IllegalStateException.class, () -> account.withdraw(501));
        assertEquals(500, account.getBalance());
    }

    @Test
    @DisplayName("A transfer moves money between two accounts")
    void transferMovesMoney() {
        Account other = new Account();
        account.transferTo(other, 150);
        assertEquals(350, account.getBalance());
        assertEquals(150, other.getBalance());
    }
}
