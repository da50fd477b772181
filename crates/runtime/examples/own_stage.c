// Plays the demo's toll in a world of its own, in which actors walk in straight lines. In the
// middle of the scene it saves, throws the game away, and goes on from the save.
//
//   cargo build -p greenroom-runtime
//   cc crates/runtime/examples/own_stage.c -Icrates/runtime/include -o own_stage
//      target/debug/libgreenroom_runtime.a -lm -lpthread -ldl
//   ./own_stage projects/tollgate

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "greenroom.h"

#define MOST_ACTORS 16
#define STRIDE (1.4 / GREENROOM_TICKS_PER_SECOND)

typedef struct {
  double x, y;
} Point;

typedef struct {
  char id[97];
  Point at, goal;
  uint64_t walk; // the ticket of its walk, or 0
  bool held;
} Actor;

// It holds no pointer, so a copy of it is a save.
typedef struct {
  Actor actors[MOST_ACTORS];
  int count;
  uint64_t tickets_issued;
} World;

static GreenroomProject *project;

static void require(bool holds, const char *otherwise) {
  if (!holds) {
    const char *cause = greenroom_last_error();
    fprintf(stderr, "%s\n", cause ? cause : otherwise);
    exit(1);
  }
}

static bool is(const GreenroomData *data, const char *path, const char *text) {
  return strcmp(greenroom_text(data, path), text) == 0;
}

static double distance(Point from, Point to) { return hypot(to.x - from.x, to.y - from.y); }

static Point take_point(GreenroomData *pose) {
  require(pose, "something is on no map");
  Point point = {greenroom_number(pose, "x"), greenroom_number(pose, "y")};
  greenroom_data_free(pose);
  return point;
}

static Actor *actor_named(World *world, const char *id) {
  for (int i = 0; i < world->count; i++)
    if (strcmp(world->actors[i].id, id) == 0) return &world->actors[i];
  require(world->count < MOST_ACTORS, "there are too many actors");
  Actor *actor = &world->actors[world->count++];
  snprintf(actor->id, sizeof actor->id, "%s", id);
  actor->at = take_point(greenroom_project_placement(project, id));
  return actor;
}

static Actor *walker(World *world, uint64_t ticket) {
  for (int i = 0; i < world->count; i++)
    if (world->actors[i].walk == ticket) return &world->actors[i];
  return NULL;
}

static Point locate(World *world, const GreenroomData *place) {
  if (greenroom_field(place, "actor")) return actor_named(world, greenroom_text(place, "actor"))->at;
  if (greenroom_field(place, "marker"))
    return take_point(greenroom_project_marker(project, greenroom_text(place, "marker")));
  return (Point){greenroom_number(place, "x"), greenroom_number(place, "y")};
}

static void advance(World *world) {
  for (Actor *actor = world->actors; actor < world->actors + world->count; actor++) {
    if (!actor->walk || actor->held) continue;
    double share = fmin(STRIDE / distance(actor->at, actor->goal), 1);
    actor->at.x += (actor->goal.x - actor->at.x) * share;
    actor->at.y += (actor->goal.y - actor->at.y) * share;
  }
}

static bool ask(void *world, const GreenroomData *query, GreenroomAnswer *answer) {
  if (!is(query, "type", "distance")) return false;
  answer->number = distance(locate(world, greenroom_field(query, "from")),
                            locate(world, greenroom_field(query, "to")));
  return true;
}

static uint64_t order(void *user, const GreenroomData *order) {
  World *world = user;
  uint64_t ticket = ++world->tickets_issued;
  if (is(order, "type", "say")) {
    printf("%s: %s\n", greenroom_text(order, "actor"), greenroom_text(order, "text"));
  } else if (is(order, "package.type", "travel")) {
    Actor *actor = actor_named(world, greenroom_text(order, "actor"));
    actor->goal = locate(world, greenroom_field(order, "package.to"));
    actor->walk = ticket;
    actor->held = false;
  }
  return ticket;
}

static void status(void *world, uint64_t ticket, GreenroomStatus *status) {
  Actor *actor = walker(world, ticket);
  status->metres = actor ? distance(actor->at, actor->goal) : 0;
  status->done = status->metres <= STRIDE;
}

static void hold(void *world, uint64_t ticket, bool held) {
  Actor *actor = walker(world, ticket);
  if (actor) actor->held = held;
}

static void release(void *world, uint64_t ticket) {
  Actor *actor = walker(world, ticket);
  if (actor) actor->walk = 0;
}

static GreenroomStage stage_of(World *world) {
  return (GreenroomStage){.size = sizeof(GreenroomStage), .user = world, .ask = ask, .order = order,
                          .status = status, .hold = hold, .release = release};
}

// Plays until an event of this kind has this value at `path`.
static void play_until(GreenroomGame *game, World *world, const char *kind, const char *path,
                       const char *value) {
  bool has_come = false;
  for (int tick = 0; !has_come; tick++) {
    require(tick < 600 * GREENROOM_TICKS_PER_SECOND, "the toll is stuck");
    advance(world);
    GreenroomData *events = greenroom_step(game);
    require(events, "the step failed");
    const GreenroomData *event;
    for (size_t i = 0; (event = greenroom_item(events, i)); i++) {
      require(!is(event, "event", "error"), greenroom_text(event, "message"));
      has_come |= is(event, "event", kind) && is(event, path, value);
    }
    greenroom_data_free(events);
  }
}

int main(int argc, char **argv) {
  require(argc == 2, "name the demo's folder");
  project = greenroom_project_open(argv[1]);
  require(project, "there is no project");

  World world = {0};
  GreenroomStage stage = stage_of(&world);
  GreenroomGame *game = greenroom_director_new(project, &stage, 0);
  require(game && greenroom_command(game, "start_quest(toll)"), "the toll cannot start");
  // The carter is in the middle of a line, and the captain of a walk.
  play_until(game, &world, "line", "action", "protest");

  size_t length;
  uint8_t *save = greenroom_save(game, &length);
  require(save, "the game cannot be saved");
  World saved_world = world;
  greenroom_game_free(game);

  stage = stage_of(&saved_world);
  game = greenroom_director_restore(project, &stage, save, length);
  require(game, "the game cannot be restored");
  greenroom_save_free(save, length);
  play_until(game, &saved_world, "scene_ended", "scene", "the_toll");

  greenroom_game_free(game);
  greenroom_project_free(project);
  return 0;
}
