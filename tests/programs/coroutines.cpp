// A generator that throws in the end, and a coroutine that goes on in another thread.
#include <coroutine>
#include <cstdio>
#include <exception>
#include <thread>

struct Task {
  struct promise_type {
    long value = 0;
    std::exception_ptr failure;
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(long next) { return value = next, std::suspend_always{}; }
    void return_void() {}
    void unhandled_exception() { failure = std::current_exception(); }
  };
  std::coroutine_handle<promise_type> handle;
};

struct Note {
  ~Note() { std::puts("destroyed"); }
};

static Task squares(long count) {
  Note note;
  for (long i = 0; i < count; i++) co_yield i * i;
  throw count;
}

static thread_local int owner;

static Task wanderer() {
  owner = 5;
  co_yield 0;
  co_yield owner + 1;
}

int main() {
  Task numbers = squares(50000), moving = wanderer();
  long sum = 0;
  for (numbers.handle(); !numbers.handle.done(); numbers.handle()) sum += numbers.handle.promise().value;
  moving.handle();
  std::thread(moving.handle).join();
  std::printf("%ld caught %d %ld\n", sum, bool(numbers.handle.promise().failure),
              moving.handle.promise().value);
  numbers.handle.destroy();
  moving.handle.destroy();
}
