int last;

int digit_sum(int n) {
    if (n == 0) return 0;
    int rest = digit_sum(n / 10);
    last = n % 10;
    return rest + last;
}
