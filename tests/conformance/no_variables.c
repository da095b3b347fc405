// Nothing but code.
int main(void) { return 42; }
