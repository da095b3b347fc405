// Finds hulls and a Delaunay triangulation of random points. Usage: qhull ROUNDS
#include "driver.h"
#include "qhull_a.h"

static void solve(char *command, int dimensions, int count, int grid) {
  coordT *points = malloc(count * dimensions * sizeof *points);
  for (int i = 0; i < count * dimensions; i++) points[i] = (double)below(grid) / grid;
  if (qh_new_qhull(dimensions, count, points, True, command, NULL, stderr)) exit(1);
  qh_getarea(qh facet_list);
  printf("%d %d %.9f\n", qh num_vertices, qh num_facets, qh totarea);
  int blocks, bytes;
  qh_freeqhull(!qh_ALL);
  qh_memfreeshort(&blocks, &bytes);
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  for (int rounds = atoi(argv[1]); rounds--;) {
    solve("qhull d Qt Qbb", 2, 1500, 1 << 30);
    solve("qhull", 5, 120, 1 << 30);
    solve("qhull", 3, 4000, 32); // on a coarse grid, many facets have to be merged
  }
  return 0;
}
