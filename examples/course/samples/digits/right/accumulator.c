/* No while loop here: the helper carries the sum along. */
static int add_digits(int n, int sum) {
    if (n == 0) return sum;
    return add_digits(n / 10, sum + n % 10);
}

int digit_sum(int n) {
    return add_digits(n, 0);
}
