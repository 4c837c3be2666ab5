#define EACH_DIGIT(n) for (; n > 0; n /= 10)

int digit_sum(int n) {
    int sum = 0;
    if (n < 0) return digit_sum(-n);
    EACH_DIGIT(n) sum += n % 10;
    return sum;
}
