// The program's operator new and delete serve the C++ library too.
#include <cstdio>
#include <cstdlib>
#include <new>
#include <sstream>
#include <stdexcept>
#include <string>

static long made, freed;
void *operator new(std::size_t size) {
  if (size > 1 << 30) throw std::bad_alloc();
  made++;
  return static_cast<char *>(std::malloc(size + 16)) + 16;
}
void operator delete(void *p) noexcept {
  if (!p) return;
  freed++;
  std::free(static_cast<char *>(p) - 16);
}

int *volatile kept;
int main() {
  {
    std::ostringstream out;
    for (int i = 0; i < 3000; i++) out << i << ' ';
    std::runtime_error problem(out.str());
    std::printf("%zu\n", std::string(problem.what()).size());
  }
  long before = made;
  kept = new int[10];
  delete[] kept;
  std::printf("%ld %d %d\n", made - before, made > 3, made == freed);
  kept = new (std::nothrow) int[1 << 29];
  std::printf("%d\n", kept == nullptr);
}
