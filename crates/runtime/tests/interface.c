// The C interface, used well and badly. `.ci/engines` runs it.

#include <assert.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include "greenroom.h"

#define FAILS(call, cause) assert(!(call) && strstr(greenroom_last_error(), cause))
#define IS(data, path, text) assert(strcmp(greenroom_text(data, path), text) == 0)
#define FILE_OF(path, text) {path, (const uint8_t *)text, sizeof text - 1}

static const GreenroomFile FILES[] = {
    FILE_OF("greenroom.ron", "Project(format: 1, name: \"Test\")"),
    FILE_OF("characters/man.ron", "Character()"),
    FILE_OF("maps/yard.ron", "Map(markers: [Marker(id: \"well\", at: (3, 4))], actors: ["
                             "Actor(id: \"ada\", character: \"man\", at: (1, 2))])"),
    FILE_OF("scenes/talk.ron", "Scene(cast: [Role(id: \"a\", actor: \"ada\")], phases: [Phase("
                               "id: \"p\", actions: [Dialogue(id: \"hi\", role: \"a\", "
                               "text: \"Hi\\0!\", emotion: Sad)])])"),
    FILE_OF("cutscenes/intro.ron", "Cutscene(name: \"Intro\", duration_ticks: 9, "
                                   "cast: [Role(id: \"a\", actor: \"ada\")])"),
    FILE_OF("cutscenes/well.ron", "Cutscene(name: \"Well\", duration_ticks: 9, timeline: [Camera(id: \"c\", "
                                  "at_ticks: 0, duration_ticks: 9, from: \"yard.well\", to: \"yard.well\")])"),
    FILE_OF("quests/errand.ron", "Quest(aliases: [Alias(id: \"giver\", fill: Game)])"),
    FILE_OF("text/de.csv", "id,text\ntalk.hi,Grüß dich\nactor:ada.name,Adda"),
};

static GreenroomGame *game;
static bool is_talking, is_engaged;

static void situation(void *user, const char *actor, GreenroomSituation *situation) {
  situation->talking = is_talking && strcmp(actor, "ada") == 0;
}

static bool ask(void *user, const GreenroomData *query, GreenroomAnswer *answer) {
  *answer = (GreenroomAnswer){.number = NAN, .word = "light_alert", .map = "yard", .x = 7};
  return true;
}

static const char *perform(void *user, const GreenroomData *directive) {
  return strcmp(greenroom_text(directive, "type"), "kill") == 0 ? "nobody dies here" : NULL;
}

static uint64_t order(void *user, const GreenroomData *order) {
  FAILS(greenroom_step(game), "in the middle of another call");
  greenroom_game_free(game);
  return 1;
}

static void status(void *user, uint64_t ticket, GreenroomStatus *status) { status->done = true; }

static void engage(void *user, const char *actor, const GreenroomData *engagement) {
  is_engaged = engagement != NULL;
}

static void holds(GreenroomData *data, const char *json) {
  if (!strstr(greenroom_json(data), json)) fprintf(stderr, "%s\n", greenroom_json(data));
  assert(strstr(greenroom_json(data), json));
  greenroom_data_free(data);
}

static void nulls_and_bad_text(const GreenroomProject *project) {
  FAILS(greenroom_project_open(NULL), "`folder` is NULL");
  FAILS(greenroom_project_open("\xff"), "`folder` is not UTF-8");
  FAILS(greenroom_project_open("no such folder"), "does not exist");
  FAILS(greenroom_project_from_json("[]"), "line 1, column 1");
  FAILS(greenroom_project_from_files(NULL, 1), "`files` is NULL");
  FAILS(greenroom_project_from_files(NULL, 0), "no greenroom.ron");
  FAILS(greenroom_project_in_language(project, "fr"), "no translation");
  FAILS(greenroom_project_errors(NULL), "`project` is NULL");
  FAILS(greenroom_director_new(project, NULL, 0), "`stage` is NULL");
  FAILS(greenroom_director_new(project, &(GreenroomStage){0}, 0), "`size`");
  FAILS(greenroom_director_new(project, &(GreenroomStage){.size = sizeof(GreenroomStage)}, 0), "needs");
  FAILS(greenroom_simulation_new(project, 0, NAN), "from 0 to 24");
  FAILS(greenroom_simulation_restore(project, NULL, 9), "`save` is NULL");
  FAILS(greenroom_simulation_restore(project, NULL, 0), "not a greenroom save");
  assert(strcmp(greenroom_last_error_kind(), "damaged_save") == 0);
  FAILS(greenroom_step(NULL), "`game` is NULL");
  assert(!greenroom_project_marker(project, "yard.moon") && !greenroom_last_error());
  assert(!greenroom_field(NULL, NULL) && !greenroom_item(NULL, 0) && !greenroom_flag(NULL, "a"));
  assert(greenroom_number(NULL, "a") == 0 && strcmp(greenroom_json(NULL), "null") == 0);
  IS(NULL, "\xff", "");
  greenroom_data_free(NULL), greenroom_game_free(NULL);
  greenroom_project_free(NULL), greenroom_save_free(NULL, 0);
}

static void a_director(const GreenroomProject *project) {
  GreenroomStage stage = {sizeof stage, NULL, situation, ask, perform, order, status, .engage = engage};
  game = greenroom_director_new(project, &stage, 0);
  FAILS(greenroom_command(game, "kill(eve)"), "eve");
  FAILS(greenroom_command(game, "\xc3("), "not UTF-8");
  FAILS(greenroom_actors(game), "for a simulation");
  FAILS(greenroom_save(game, NULL), "`length` is NULL");
  FAILS(greenroom_ask(game, "hour()"), "a finite number");
  FAILS(greenroom_ask(game, "awareness(ada, ada)"), "no answer");
  holds(greenroom_ask(game, "alert_level(ada)"), "\"light_alert\"");
  assert(greenroom_player_left(game, "yard"));

  assert(greenroom_command(game, "start_scene(talk); complex_scene(true)"));
  GreenroomData *events = greenroom_step(game);
  IS(greenroom_item(events, 2), "text", "Hi\uFFFD!");
  holds(events, "\"line\":\"hi\",\"emotion\":\"sad\"");
  assert(is_engaged && greenroom_is_complex_scene(game));
  is_talking = true;
  holds(greenroom_step(game), "\"scene_paused\"");
  assert(greenroom_command(game, "kill(ada); stop_scene(talk)"));
  holds(greenroom_step(game), "nobody dies here");

  assert(!greenroom_frame(game, 0) && !greenroom_last_error());
  assert(greenroom_command(game, "stop_scene(talk); play_cutscene(intro)"));
  holds(greenroom_step(game), "cutscene_started");
  GreenroomData *frame = greenroom_frame(game, 0.5);
  const GreenroomData *figure = greenroom_item(greenroom_field(frame, "cast"), 0);
  assert(!is_engaged && greenroom_number(frame, "tick") == 0.5);
  assert(greenroom_number(figure, "pose.x") == 7 && greenroom_flag(figure, "visible"));
  assert(greenroom_number(frame, "view.x") == 7 && greenroom_number(frame, "view.pitch") == 90);
  assert(fabs(greenroom_number(frame, "view.elevation") - 10 * 50 / 24.0) < 1e-9);
  greenroom_data_free(frame);
  greenroom_game_free(game);
}

static bool marker(void *user, const char *marker, GreenroomAnswer *answer) {
  *answer = (GreenroomAnswer){.map = "yard", .x = 30, .y = 40, .z = 5};
  return true;
}

static void the_games_own_world(const GreenroomProject *project) {
  GreenroomStage stage = {sizeof stage, NULL, NULL, ask, perform, order, status, .marker = marker};
  game = greenroom_director_new(project, &stage, 0);
  FAILS(greenroom_add_actor(game, NULL, NULL), "`id` is NULL");
  FAILS(greenroom_start_quest(game, "errand", NULL, NULL, 1), "`aliases` is NULL");
  assert(greenroom_add_actor(game, "eve", "Eve") && greenroom_cast(game, "talk", "a", "eve"));
  assert(greenroom_start_quest(game, "errand", (const char *[]){"giver"}, (const char *[]){"eve"}, 1));
  assert(greenroom_fill_alias(game, "errand", "giver", NULL));
  assert(greenroom_let_stage_end_lines(game, true));
  assert(greenroom_command(game, "start_scene(talk); play_cutscene(well)"));
  holds(greenroom_step(game), "\"key\":\"talk.hi\",\"name\":\"Eve\"");
  holds(greenroom_frame(game, 0), "\"x\":30.0,\"y\":40.0,\"facing\":0.0,\"z\":5.0");
  holds(greenroom_step(game), "scene_ended");
  assert(greenroom_remove_actor(game, "eve"));
  holds(greenroom_ask(game, "disabled(eve)"), "true");
  greenroom_game_free(game);

  // A program that was compiled with the first header has a shorter stage.
  stage.size = offsetof(GreenroomStage, marker);
  game = greenroom_director_new(project, &stage, 0);
  assert(greenroom_command(game, "play_cutscene(well)"));
  holds(greenroom_step(game), "cutscene_started");
  holds(greenroom_frame(game, 0), "\"x\":3.0,\"y\":4.0");
  greenroom_game_free(game);
}

static void a_simulation(const GreenroomProject *project) {
  game = greenroom_simulation_new(project, 0, 8);
  assert(greenroom_command(game, "start_scene(talk)"));
  holds(greenroom_step(game), "\"line\"");
  size_t length;
  uint8_t *save = greenroom_save(game, &length);
  greenroom_game_free(game);
  FAILS(greenroom_simulation_restore(project, save, length - 1), "damaged");
  game = greenroom_simulation_restore(project, save, length);
  greenroom_save_free(save, length);
  holds(greenroom_actors(game), "\"speech\":\"Grüß dich\"");
  holds(greenroom_actor(game, "ada"), "{\"map\":\"yard\",\"x\":1.0,\"y\":2.0,\"facing\":0.0,\"z\":0.0}");
  holds(greenroom_sounds(game), "[]");
  FAILS(greenroom_player_left(game, "yard"), "for a director");
  holds(greenroom_restore_report(game), "[]");
  FAILS(greenroom_reload(game, NULL), "`project` is NULL");
  GreenroomProject *without_scenes = greenroom_project_from_files(FILES, 3);
  holds(greenroom_reload(game, without_scenes), "{\"kind\":\"ended\",\"thing\":\"scene\",\"id\":\"talk\"");
  greenroom_project_free(without_scenes);
  holds(greenroom_restore_report(game), "\"message\":\"the scene `talk` no longer exists\"");
  holds(greenroom_step(game), "\"scene_ended\"");
  greenroom_game_free(game);
}

static const GreenroomFile QUEST_FILES[] = {
    FILE_OF("greenroom.ron",
            "Project(format: 1, name: \"Quest\", variables: {\"keys\": Number(0)}, functions: ["
            "Question(id: \"has_item\", params: [(\"who\", Actor), (\"item\", Text)], "
            "returns: Flag, preview: \"keys > 0\"),"
            "Command(id: \"give_item\", params: [(\"item\", Text), (\"count\", Number)], "
            "preview: \"keys = keys + count\")])"),
    FILE_OF("characters/man.ron", "Character()"),
    FILE_OF("maps/yard.ron", "Map(actors: [Actor(id: \"ada\", character: \"man\", at: (1, 2)),"
                             "Actor(id: \"player\", character: \"man\", at: (1, 3))])"),
    FILE_OF("quests/gate.ron",
            "Quest(name: \"The gate\", starts_running: true, stages: [Stage(number: 10, "
            "journal: \"It is open.\", ending: Success)], triggers: [Trigger(id: \"greet\", "
            "on: Talk(\"ada\"), run: \"start_scene(ask)\")])"),
    FILE_OF("scenes/ask.ron",
            "Scene(phases: [Phase(id: \"hub\", actions: [Choice(id: \"menu\", seconds: 9, options: ["
            "Option(id: \"open\", text: \"Open it.\", when: \"has_item(player, 'key')\", "
            "show_unavailable: true, on_pick: \"set_stage(gate, 10)\", next: End),"
            "Option(id: \"beg\", text: \"A key?\", on_pick: \"give_item('key', 2)\", "
            "next: Goto(\"hub\"))])])])"),
};

// The stage of a game with an inventory. `user` points at the number of keys.
static bool ask_inventory(void *user, const GreenroomData *query, GreenroomAnswer *answer) {
  if (strcmp(greenroom_text(query, "type"), "custom") != 0) return false;
  const GreenroomData *values = greenroom_field(query, "values");
  IS(query, "name", "has_item");
  IS(query, "returns", "flag");
  IS(greenroom_item(values, 0), "", "player");
  IS(greenroom_item(values, 1), "", "key");
  answer->flag = *(double *)user > 0;
  return true;
}

static const char *change_inventory(void *user, const GreenroomData *directive) {
  if (strcmp(greenroom_text(directive, "type"), "custom") != 0) return NULL;
  IS(directive, "name", "give_item");
  *(double *)user += greenroom_number(greenroom_item(greenroom_field(directive, "values"), 1), "");
  return NULL;
}

// Plays the quest to its ending, and frees the game. `previewed` is the variable `keys` as JSON.
static void the_quest(GreenroomGame *played, const char *previewed) {
  holds(greenroom_offers(played), "[]");
  holds(greenroom_journal(played), "[]");
  assert(greenroom_command(played, "talk(ada)"));
  holds(greenroom_step(played), "\"trigger\":\"gate.greet\"");
  GreenroomData *offers = greenroom_offers(played);
  const GreenroomData *offer = greenroom_item(offers, 0);
  const GreenroomData *options = greenroom_field(offer, "options");
  IS(offer, "scene", "ask");
  IS(greenroom_item(options, 0), "text", "Open it.");
  assert(greenroom_number(offer, "seconds_left") == 9 && !greenroom_item(offers, 1));
  assert(!greenroom_flag(greenroom_item(options, 0), "available"));
  assert(greenroom_flag(greenroom_item(options, 1), "available"));
  greenroom_data_free(offers);

  FAILS(greenroom_choose(played, "ask", NULL), "`option` is NULL");
  FAILS(greenroom_choose(played, "ask", "kick"), "kick");
  assert(greenroom_choose(played, "ask", "open"));
  holds(greenroom_step(played), "\"event\":\"error\"");
  assert(greenroom_choose(played, "ask", "beg"));
  holds(greenroom_step(played), "\"name\":\"give_item\"");
  holds(greenroom_ask(played, "keys"), previewed);
  assert(greenroom_choose(played, "ask", "open"));
  holds(greenroom_step(played), "\"ending\":\"success\"");
  holds(greenroom_offers(played), "[]");

  GreenroomData *journal = greenroom_journal(played);
  const GreenroomData *entry = greenroom_item(journal, 0);
  IS(entry, "title", "The gate");
  IS(entry, "text", "It is open.");
  IS(entry, "ending", "success");
  assert(greenroom_number(entry, "stage") == 10 && !greenroom_item(journal, 1));
  greenroom_data_free(journal);
  greenroom_game_free(played);
}

// The game's own functions are answered by a stage, and by their previews in a simulation.
static void the_players_part(void) {
  FAILS(greenroom_offers(NULL), "`game` is NULL");
  FAILS(greenroom_journal(NULL), "`game` is NULL");
  FAILS(greenroom_choose(NULL, "ask", "beg"), "`game` is NULL");
  GreenroomProject *project =
      greenroom_project_from_files(QUEST_FILES, sizeof QUEST_FILES / sizeof *QUEST_FILES);
  holds(greenroom_project_errors(project), "[]");
  double keys = 0;
  GreenroomStage stage = {sizeof stage, &keys, NULL, ask_inventory, change_inventory, order, status};
  the_quest(greenroom_director_new(project, &stage, 0), "0");
  assert(keys == 2);
  the_quest(greenroom_simulation_new(project, 0, 8), "2");
  greenroom_project_free(project);
}

// The player unlocks a door only with the key.
static void a_locked_door(void) {
  static const GreenroomFile files[] = {
      FILE_OF("greenroom.ron", "Project(format: 1, name: \"Keep\", variables: {\"key\": Flag(false)})"),
      FILE_OF("characters/man.ron", "Character()"),
      FILE_OF("maps/keep.ron",
              "Map(walls: [Wall(id: \"wall\", points: [(1, -5), (1, 5)])], doors: [Door(id: \"gate\", "
              "at: (1, 0), locked: true, unlock_if: \"key\")], actors: [Actor(id: \"player\", "
              "character: \"man\", at: (0, 0))])"),
  };
  GreenroomProject *project = greenroom_project_from_files(files, sizeof files / sizeof *files);
  game = greenroom_simulation_new(project, 0, 8);
  assert(greenroom_command(game, "interact(keep.gate)"));
  holds(greenroom_step(game), "\"door_locked\",\"door\":\"keep.gate\"");
  holds(greenroom_ask(game, "locked(keep.gate)"), "true");
  assert(greenroom_command(game, "key = true; interact(keep.gate)"));
  greenroom_data_free(greenroom_step(game));
  holds(greenroom_ask(game, "locked(keep.gate)"), "false");
  greenroom_game_free(game);
  greenroom_project_free(project);
}

int main(void) {
  GreenroomProject *project = greenroom_project_from_files(FILES, sizeof FILES / sizeof *FILES);
  GreenroomProject *german = greenroom_project_in_language(project, "de");
  holds(greenroom_project_errors(project), "[]");
  holds(greenroom_project_languages(project), "[\"en\",\"de\"]");
  holds(greenroom_project_actor_name(german, "ada"), "\"Adda\"");
  holds(greenroom_project_role_name(german, "talk.a"), "\"A\"");
  nulls_and_bad_text(project);
  a_director(project);
  the_games_own_world(project);
  a_simulation(german);
  the_players_part();
  a_locked_door();
  greenroom_project_free(project), greenroom_project_free(german);
  return 0;
}
