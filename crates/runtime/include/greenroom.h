// Plays a greenroom project in a game. The manual is docs/c.md.
// Generated from src/c by `UPDATE_DOCS=1 cargo test -p greenroom-runtime header`.
//
// - A text is UTF-8, with a NUL at its end.
// - A pointer that you pass is NULL, or valid for what it is declared to be.
// - A pointer that is returned without `const` is yours. Free it once, with the function of its
//   type, and do not use it afterwards. Freeing NULL does nothing.
// - A call that fails returns NULL or false, and `greenroom_last_error` says why.

#ifndef GREENROOM_H
#define GREENROOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How many steps make a second of play.
#define GREENROOM_TICKS_PER_SECOND 20

// A tree with the shapes of JSON: records, lists, texts, numbers and flags.
typedef struct GreenroomData GreenroomData;

// A director with your stage, or a whole simulation. A game takes one call at a time. A second
// call meanwhile, from the game's own stage or from another thread, fails.
typedef struct GreenroomGame GreenroomGame;

// A project that is ready to play, in one language. Any threads may share it.
typedef struct GreenroomProject GreenroomProject;

// The facts about an actor that may pause or end its scene. Your function gets this with all
// fields false.
typedef struct GreenroomSituation {
  bool dead;
  // The actor is absent from the world, or has not been spawned.
  bool disabled;
  // The actor attacks or is attacked.
  bool fighting;
  // The player is talking to the actor.
  bool talking;
  bool sees_fight;
  // The actor's alert level is above `free`.
  bool alerted;
} GreenroomSituation;

// The answer to a query. Your function gets this zeroed, and sets the fields that the query needs.
// A text must stay valid until the stage is next called, or until the call into greenroom returns.
typedef struct GreenroomAnswer {
  bool flag;
  double number;
  // An alert level or a state of awareness, such as `light_alert`. For one of your own
  // questions, this is the text, or the id of the actor or the marker.
  const char *word;
  // With `x`, `y`, `facing` and `z`, a pose. NULL is nowhere.
  const char *map;
  double x;
  double y;
  double facing;
  // The height of the floor.
  double z;
} GreenroomAnswer;

// The progress of a package. Your function gets this zeroed, which means that the package is under
// way.
typedef struct GreenroomStatus {
  bool done;
  // The package cannot go on for now.
  bool blocked;
  // What is left of the package. Its scene is `stalled` once neither figure has fallen for long.
  double metres;
  double seconds;
} GreenroomStatus;

// Your game's world. Each function gets `user`. Its other arguments last only until it returns. A
// function must return, and must not throw or jump. `order` and `status` are required, and the
// others may be NULL.
typedef struct GreenroomStage {
  // `sizeof(GreenroomStage)`, by which a later release tells what you were compiled with. It
  // grows whenever one of the structs that a stage fills in does, and an earlier release refuses it.
  size_t size;
  void *user;
  // Reports the situation of an actor in a scene.
  void (*situation)(void *user, const char *actor, struct GreenroomSituation *situation);
  // Answers a condition's question, or declines with false.
  bool (*ask)(void *user, const struct GreenroomData *query, struct GreenroomAnswer *answer);
  // Does something at once and returns NULL, or returns why it cannot, in a text that lasts as an
  // answer's does.
  const char *(*perform)(void *user, const struct GreenroomData *directive);
  // Begins something that lasts until it is released, and returns a ticket of your choice for it.
  uint64_t (*order)(void *user, const struct GreenroomData *order);
  // Says how far a package has come, or a line after `greenroom_let_stage_end_lines`. The director
  // times all other orders itself.
  void (*status)(void *user, uint64_t ticket, struct GreenroomStatus *status);
  // Freezes an order while its scene is paused, or lets it go on.
  void (*hold)(void *user, uint64_t ticket, bool held);
  // Ends an order, done or not.
  void (*release)(void *user, uint64_t ticket);
  // A scene has taken an actor, or with NULL has let it go.
  void (*engage)(void *user, const char *actor, const struct GreenroomData *engagement);
  // Says where a marker is in your own level, as a pose. With false, the marker is where its map
  // has it. A cutscene asks about each of its markers as it starts.
  bool (*marker)(void *user, const char *marker, struct GreenroomAnswer *answer);
} GreenroomStage;

// One of a project's files, in memory.
typedef struct GreenroomFile {
  // The path from the project's folder, such as `scenes/the_toll.ron`.
  const char *path;
  const uint8_t *bytes;
  size_t length;
} GreenroomFile;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The error message of this thread's latest call that can fail, or NULL if that call succeeded.
// The text lasts until the next such call.
const char *greenroom_last_error(void);

// The kind of that error, or NULL. The words stay the same from release to release: `project`,
// `argument`, `code`, `damaged_save`, `foreign_save`, `newer_save` or `internal`.
const char *greenroom_last_error_kind(void);

// Adds one of your own actors to a director. The actor need not be on any map. If `name` is NULL or
// empty, the actor goes by the name of its role. An actor that has this id already gets the name,
// and is back if it was removed.
bool greenroom_add_actor(struct GreenroomGame *game, const char *id, const char *name);

// Removes an actor from a director. The actor counts as disabled from now on.
bool greenroom_remove_actor(struct GreenroomGame *game, const char *id);

// Has an actor play a role each time that a director starts its scene from now on. With NULL, the
// role has the actor or the alias that the scene names.
bool greenroom_cast(struct GreenroomGame *game,
                    const char *scene,
                    const char *role,
                    const char *actor);

// Starts a quest in a director's next step. Each of the `count` aliases is filled by the actor at
// the same position.
bool greenroom_start_quest(struct GreenroomGame *game,
                           const char *quest,
                           const char *const *aliases,
                           const char *const *actors,
                           size_t count);

// Fills an alias of a running quest in a director's next step. NULL empties it.
bool greenroom_fill_alias(struct GreenroomGame *game,
                          const char *quest,
                          const char *alias,
                          const char *actor);

// The part of `data` at `path`, such as `"package.to"`, or NULL if there is none. Here and below,
// an empty or NULL path is `data` itself, and what is returned lasts as long as `data` does.
const struct GreenroomData *greenroom_field(const struct GreenroomData *data, const char *path);

// The text at `path`, or an empty text if there is none. The result is never NULL.
const char *greenroom_text(const struct GreenroomData *data, const char *path);

// The number at `path`, or 0 if there is none.
double greenroom_number(const struct GreenroomData *data, const char *path);

// Whether there is a flag at `path`, and it is true.
bool greenroom_flag(const struct GreenroomData *data, const char *path);

// An item of a list, counted from 0, or NULL after the last.
const struct GreenroomData *greenroom_item(const struct GreenroomData *list, size_t index);

// All of `data` as JSON, which for NULL is `null`.
const char *greenroom_json(const struct GreenroomData *data);

// Frees data that was returned without `const`, with all its parts.
void greenroom_data_free(struct GreenroomData *data);

// A new game on your stage, which is copied. The same seed gives the same run.
struct GreenroomGame *greenroom_director_new(const struct GreenroomProject *project,
                                             const struct GreenroomStage *stage,
                                             uint64_t seed);

// Goes on from a director's save. Restore your stage too, with what each ticket stands for.
struct GreenroomGame *greenroom_director_restore(const struct GreenroomProject *project,
                                                 const struct GreenroomStage *stage,
                                                 const uint8_t *save,
                                                 size_t length);

// A new game in the world of the editor's preview, at an hour from 0 to 24. A preview starts at 8.
// The functions for simulations exist only with the feature `world`, which is on by default.
struct GreenroomGame *greenroom_simulation_new(const struct GreenroomProject *project,
                                               uint64_t seed,
                                               double hour);

// Goes on from a simulation's save.
struct GreenroomGame *greenroom_simulation_restore(const struct GreenroomProject *project,
                                                   const uint8_t *save,
                                                   size_t length);

// Plays one tick, and returns the list of its events.
struct GreenroomData *greenroom_step(struct GreenroomGame *game);

// Gives commands in the project's language. They are checked now, and run in the next step.
bool greenroom_command(struct GreenroomGame *game, const char *commands);

// The value of an expression in the project's language: a number, a flag or a text.
struct GreenroomData *greenroom_ask(const struct GreenroomGame *game, const char *expression);

// The list of the choices that wait for the player. Show them for as long as they are listed.
struct GreenroomData *greenroom_offers(const struct GreenroomGame *game);

// Picks an option in the next step. If it is not on offer by then, that step has an error event.
bool greenroom_choose(struct GreenroomGame *game, const char *scene, const char *option);

// The list of the entries in the player's journal, oldest first.
struct GreenroomData *greenroom_journal(const struct GreenroomGame *game);

// What the cutscene shows, `fraction` of a tick after the latest step. NULL, with no error, if
// none is showing.
struct GreenroomData *greenroom_frame(const struct GreenroomGame *game, double fraction);

// Tells a director that the player has gone from `map` indoors, or from it outdoors.
bool greenroom_player_left(struct GreenroomGame *game, const char *map);

// Leaves it to your stage to end the lines of scenes. A line then lasts until `status` of its ticket
// is done. A cutscene's subtitles keep to its timeline.
bool greenroom_let_stage_end_lines(struct GreenroomGame *game,
                                   bool on);

// Whether a director's `complex_scene` is on, under which no random conversation should start.
bool greenroom_is_complex_scene(const struct GreenroomGame *game);

// The list of a simulation's actors who are not shrunk.
struct GreenroomData *greenroom_actors(const struct GreenroomGame *game);

// Any one of a simulation's actors. NULL, with no error, if there is none of this id.
struct GreenroomData *greenroom_actor(const struct GreenroomGame *game, const char *id);

// The list of the voices and sounds that are playing in a simulation.
struct GreenroomData *greenroom_sounds(const struct GreenroomGame *game);

// The bytes from which the game can go on. Their number is written to `length`.
uint8_t *greenroom_save(const struct GreenroomGame *game, size_t *length);

// Frees a save, given the length that came with it.
void greenroom_save_free(uint8_t *save, size_t length);

// Frees a game, without releasing its orders. A call from the game's own stage does nothing.
void greenroom_game_free(struct GreenroomGame *game);

// Reads a project's folder. A file with errors does not stop the others from playing. This
// function exists only with the feature `files`, which is on by default.
struct GreenroomProject *greenroom_project_open(const char *folder);

// Loads a folder's files from memory. No pointer to them is kept.
struct GreenroomProject *greenroom_project_from_files(const struct GreenroomFile *files,
                                                      size_t count);

// Takes the text that `greenroom export json` wrote.
struct GreenroomProject *greenroom_project_from_json(const char *json);

// Loads the file that `greenroom export compact` wrote. No pointer to the bytes is kept.
struct GreenroomProject *greenroom_project_from_compact(const uint8_t *bytes, size_t length);

// A second project, with the lines and voices of one of the first's languages.
struct GreenroomProject *greenroom_project_in_language(const struct GreenroomProject *project,
                                                       const char *language);

// A list of texts: the language that the project is written in, and then the languages of its
// translations.
struct GreenroomData *greenroom_project_languages(const struct GreenroomProject *project);

// A list of texts: the errors in the project's files, as `file:line:column: cause`.
struct GreenroomData *greenroom_project_errors(const struct GreenroomProject *project);

// A text: an actor's name in the project's language. NULL, with no error, if there is no such actor.
struct GreenroomData *greenroom_project_actor_name(const struct GreenroomProject *project,
                                                   const char *actor);

// A text: the name of a role, given as `scene.role`, in the project's language. NULL, with no
// error, if there is no such role.
struct GreenroomData *greenroom_project_role_name(const struct GreenroomProject *project,
                                                  const char *role);

// The pose of a marker, given as `map.marker`. NULL, with no error, if there is none.
struct GreenroomData *greenroom_project_marker(const struct GreenroomProject *project,
                                               const char *marker);

// The pose in which a map places an actor. NULL, with no error, if none does.
struct GreenroomData *greenroom_project_placement(const struct GreenroomProject *project,
                                                  const char *actor);

// Frees a project. The games that were made from it play on.
void greenroom_project_free(struct GreenroomProject *project);

// The list of what the game's latest restore or reload has renamed, dropped or moved. Each entry
// has a `kind`, a `thing`, an `id` and a `message`, and a rename also has a `new_id`.
struct GreenroomData *greenroom_restore_report(const struct GreenroomGame *game);

// Goes on in a changed project, and returns the list that `greenroom_restore_report` then gives.
// After an error the result is NULL, and the game plays on in the project that it had.
struct GreenroomData *greenroom_reload(struct GreenroomGame *game,
                                       const struct GreenroomProject *project);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GREENROOM_H */
