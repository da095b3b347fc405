// Drops boxes, balls and a chain into a bowl. Usage: box2d ROUNDS
#include "box2d/box2d.h"
#include "driver.h"

static b2Body *add(b2World &world, const b2Shape &shape, float x, float y) {
  b2BodyDef definition;
  definition.type = b2_dynamicBody;
  definition.position.Set(x, y);
  b2Body *body = world.CreateBody(&definition);
  body->CreateFixture(&shape, 1);
  return body;
}

static void populate(b2World &world) {
  b2BodyDef fixed;
  b2Body *ground = world.CreateBody(&fixed);
  const b2Vec2 corners[] = {{12, 30}, {9, 2}, {0, 0}, {-9, 2}, {-12, 30}};
  for (int i = 0; i < 4; i++) {
    b2EdgeShape wall;
    wall.SetTwoSided(corners[i], corners[i + 1]);
    ground->CreateFixture(&wall, 0);
  }
  b2PolygonShape box;
  box.SetAsBox(0.5f, 0.4f);
  b2CircleShape ball;
  ball.m_radius = 0.45f;
  for (int i = 0; i < 120; i++) {
    float x = i % 12 * 1.3f - 7.5f + below(100) / 500.0f, y = 3 + i / 12 * 1.1f;
    if (below(3))
      add(world, box, x, y);
    else
      add(world, ball, x, y);
  }
  b2Body *previous = ground;
  for (int i = 0; i < 10; i++) {
    b2Body *link = add(world, box, i + 0.5f, 16);
    b2RevoluteJointDef hinge;
    hinge.Initialize(previous, link, b2Vec2(i, 16));
    world.CreateJoint(&hinge);
    previous = link;
  }
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  for (int rounds = atoi(argv[1]); rounds--;) {
    b2World world(b2Vec2(0, -10));
    populate(world);
    for (int step = 0; step < 200; step++) world.Step(1 / 60.0f, 8, 3);
    unsigned sum = 0;
    for (b2Body *body = world.GetBodyList(); body; body = body->GetNext())
      sum = fold(sum, &body->GetTransform(), sizeof(b2Transform));
    printf("%d %08x\n", world.GetContactCount(), sum);
  }
  return 0;
}
