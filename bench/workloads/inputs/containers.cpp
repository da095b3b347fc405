// Everyday C++: counts words, finds shortest paths and merges intervals. Usage: containers ROUNDS
#include "driver.h"
#include <algorithm>
#include <deque>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <numeric>
#include <queue>
#include <sstream>
#include <unordered_map>
#include <vector>

static std::string commonest_words(int count) {
  std::stringstream text;
  while (count--) {
    std::string word;
    for (int letters = 2 + below(4); letters--;) word += "etaoin"[below(6)];
    text << word << ' ';
  }
  std::unordered_map<std::string, int> counts;
  for (std::string word; text >> word;) counts[word]++;
  std::vector<std::pair<std::string, int>> ranked(counts.begin(), counts.end());
  std::sort(ranked.begin(), ranked.end(), [](auto &a, auto &b) {
    return std::tie(b.second, a.first) < std::tie(a.second, b.first);
  });
  return ranked[0].first + ',' + ranked[ranked.size() / 2].first;
}

static long total_distance(int nodes) {
  using Step = std::pair<int, int>; // a length and a node
  std::vector<std::vector<Step>> edges(nodes);
  for (auto &from : edges)
    for (int i = 0; i < 5; i++) from.push_back({1 + below(100), below(nodes)});
  std::vector<int> distances(nodes, -1);
  std::priority_queue<Step, std::vector<Step>, std::greater<>> frontier;
  for (frontier.emplace(0, 0); !frontier.empty();) {
    auto [distance, node] = frontier.top();
    frontier.pop();
    if (distances[node] >= 0) continue;
    distances[node] = distance;
    for (auto [length, next] : edges[node]) frontier.emplace(distance + length, next);
  }
  return std::accumulate(distances.begin(), distances.end(), 0L);
}

static size_t disjoint_intervals(int count) {
  std::map<int, int> ends;
  while (count--) {
    int start = below(200000), end = start + below(60);
    auto next = ends.upper_bound(start);
    if (next != ends.begin() && std::prev(next)->second >= start) start = (--next)->first;
    for (; next != ends.end() && next->first <= end; next = ends.erase(next))
      end = std::max(end, next->second);
    ends.emplace(start, end);
  }
  return ends.size();
}

struct Job {
  int priority;
  std::function<unsigned(unsigned)> run;
};

static unsigned run_jobs(int count) {
  std::deque<std::unique_ptr<Job>> jobs;
  for (int i = 0; i < count; i++)
    jobs.push_back(
        std::make_unique<Job>(Job{int(below(500)), [i](unsigned sum) { return sum * 31 + i; }}));
  std::stable_sort(jobs.begin(), jobs.end(),
                   [](auto &a, auto &b) { return a->priority < b->priority; });
  unsigned sum = 0;
  for (; !jobs.empty(); jobs.pop_front()) sum = jobs.front()->run(sum);
  return sum;
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  for (int rounds = atoi(argv[1]); rounds--;)
    std::cout << commonest_words(10000) << ' ' << total_distance(3000) << ' '
              << disjoint_intervals(6000) << ' ' << run_jobs(6000) << '\n';
  return 0;
}
