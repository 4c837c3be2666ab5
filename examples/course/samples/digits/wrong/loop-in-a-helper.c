static int add_digits(int n) {
    int sum = 0;
    for (; n > 0; n /= 10) sum += n % 10;
    return sum;
}

int digit_sum(int n) {
    return n < 0 ? digit_sum(-n) : add_digits(n);
}
