// Streams, threads, virtual calls, casts and exceptions together, in loops that get hot.
#include <algorithm>
#include <functional>
#include <future>
#include <iomanip>
#include <iostream>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <typeinfo>
#include <vector>

struct Shape {
  virtual ~Shape() = default;
  virtual long area(long scale) const = 0;
};
struct Named {
  virtual ~Named() = default;
  std::string name = "a name too long for the small buffer";
};
struct Square : virtual Shape, Named {
  long area(long scale) const override {
    if (scale % 1000 == 999) throw std::out_of_range(name);
    return scale * scale;
  }
};
struct Line : virtual Shape {
  long area(long) const override { return 1; }
};

struct Farewell {
  int visits = 0;
  ~Farewell() { std::cout << "thread leaves after " << visits << '\n'; }
};
thread_local Farewell farewell;

static long survey(const std::vector<std::unique_ptr<Shape>> &shapes) {
  long sum = 0;
  for (long i = 0; i < 20000; i++) {
    std::string scratch(i % 40, 'x');
    try {
      const Shape &shape = *shapes[i % 16 == 0];
      sum += shape.area(i) + scratch.size() + (dynamic_cast<const Named *>(&shape) != nullptr);
    } catch (const std::logic_error &problem) {
      sum -= problem.what()[0];
    }
  }
  farewell.visits++;
  return sum;
}

int main() {
  std::vector<std::unique_ptr<Shape>> shapes;
  shapes.push_back(std::make_unique<Square>());
  shapes.push_back(std::make_unique<Line>());
  long sum = 0;
  std::once_flag once;
  std::thread([&] { std::call_once(once, [&] { sum = survey(shapes); }); }).join();
  std::cout << std::setw(16) << sum << ' ' << typeid(Square).name() << std::endl;
  auto failing = std::async(std::launch::async, [] { return std::vector<int>().at(1); });
  try {
    failing.get();
  } catch (const std::exception &problem) {
    std::cout << typeid(problem).name() << '\n';
  }
  std::map<int, std::function<int(int)>> steps;
  for (int i = 0; i < 50; i++) steps[i * 7 % 50] = [i](int x) { return (x * 3 + i) % 1009; };
  int x = 1;
  for (auto &[key, step] : steps) x = step(x + key);
  std::cout << std::hex << x << ' ' << std::fixed << 2.5 << '\n';
}
