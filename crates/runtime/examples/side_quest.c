// Plays the demo's side quest in a terminal. docs/c.md says how to build it.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "greenroom.h"

typedef struct {
  bool has_ring;
  uint64_t tickets;
} World;

static bool is(const GreenroomData *data, const char *path, const char *text) {
  return strcmp(greenroom_text(data, path), text) == 0;
}

static uint64_t order(void *user, const GreenroomData *order) {
  if (is(order, "type", "say"))
    printf("%s: %s\n", greenroom_text(order, "name"), greenroom_text(order, "text"));
  return ++((World *)user)->tickets;
}

static void status(void *user, uint64_t ticket, GreenroomStatus *status) {
  status->done = true; // Nobody has far to walk in this world.
}

static bool ask(void *user, const GreenroomData *query, GreenroomAnswer *answer) {
  if (is(query, "type", "inside")) return true; // The answer's flag is false.
  if (!is(query, "type", "custom") || !is(query, "name", "has_item")) return false;
  answer->flag = ((World *)user)->has_ring;
  return true;
}

static const char *perform(void *user, const GreenroomData *directive) {
  if (!is(directive, "type", "custom") || !is(directive, "name", "give_item"))
    return "this world cannot do that";
  const GreenroomData *who = greenroom_item(greenroom_field(directive, "values"), 0);
  ((World *)user)->has_ring = is(who, "", "player");
  return NULL;
}

static void fail(const char *cause) {
  fprintf(stderr, "%s\n", cause);
  exit(1);
}

static void check(bool has_worked) {
  if (!has_worked) fail(greenroom_last_error());
}

// Returns the position of the option that the player picks.
static size_t pick(size_t count) {
  char line[80];
  while (fgets(line, sizeof line, stdin)) {
    size_t number = strtoul(line, NULL, 10);
    if (number >= 1 && number <= count) return number - 1;
    printf("Type a number from 1 to %zu.\n", count);
  }
  fail("the input has ended");
  return 0;
}

static void answer(GreenroomGame *game, const GreenroomData *offer) {
  const GreenroomData *options = greenroom_field(offer, "options"), *option;
  size_t count = 0;
  while ((option = greenroom_item(options, count)))
    printf("  %zu. %s\n", ++count, greenroom_text(option, "text"));
  do option = greenroom_item(options, pick(count));
  while (!greenroom_flag(option, "available"));
  check(greenroom_choose(game, greenroom_text(offer, "scene"), greenroom_text(option, "id")));
}

static GreenroomGame *save_and_load(GreenroomGame *game, const GreenroomProject *project,
                                    const GreenroomStage *stage) {
  size_t length;
  uint8_t *save = greenroom_save(game, &length);
  greenroom_game_free(game);
  game = greenroom_director_restore(project, stage, save, length);
  check(game);
  greenroom_save_free(save, length);
  return game;
}

int main(int argc, char **argv) {
  if (argc != 2) fail("name the demo's folder");
  World world = {0};
  GreenroomStage stage = {.size = sizeof stage, .user = &world, .order = order, .status = status,
                          .ask = ask, .perform = perform};
  GreenroomProject *project = greenroom_project_open(argv[1]);
  check(project);
  GreenroomGame *game = greenroom_director_new(project, &stage, 0);
  check(game);

  int scenes = 0;
  for (bool has_ended = false; scenes > 0 || !has_ended;) {
    // A game steps 20 times a second. This one has nothing to draw, so it does not wait.
    GreenroomData *events = greenroom_step(game);
    check(events);
    const GreenroomData *event;
    for (size_t i = 0; (event = greenroom_item(events, i)); i++) {
      scenes += is(event, "event", "scene_started") - is(event, "event", "scene_ended");
      if (greenroom_field(event, "journal")) printf("[Journal] %s\n", greenroom_text(event, "journal"));
      if (greenroom_field(event, "ending")) has_ended = true;
      if (is(event, "event", "error")) fail(greenroom_text(event, "message"));
    }
    greenroom_data_free(events);

    GreenroomData *offers = greenroom_offers(game);
    if (greenroom_item(offers, 0)) {
      answer(game, greenroom_item(offers, 0));
    } else if (scenes == 0 && !has_ended) {
      puts("  1. Talk to Yara\n  2. Search the nettles\n  3. Save and load");
      switch (pick(3)) {
        case 0: check(greenroom_command(game, "interact(yara)")); break;
        case 1: check(greenroom_command(game, "interact(tollgate.nettles)")); break;
        default: game = save_and_load(game, project, &stage);
      }
    }
    greenroom_data_free(offers);
  }
  greenroom_game_free(game);
  greenroom_project_free(project);
}
