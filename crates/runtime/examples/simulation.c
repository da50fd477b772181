// Plays half a minute of the demo in the whole simulation. Run it from the top of the repository.

#include <stdio.h>
#include <string.h>

#include "greenroom.h"

int main(void) {
  GreenroomProject *project = greenroom_project_open("projects/tollgate");
  GreenroomGame *game = project ? greenroom_simulation_new(project, 0, 8.0) : NULL;
  if (!game || !greenroom_command(game, "start_quest(toll)")) puts(greenroom_last_error());

  for (int tick = 0; tick < 30 * GREENROOM_TICKS_PER_SECOND; tick++) {
    GreenroomData *events = greenroom_step(game);
    const GreenroomData *event;
    for (size_t i = 0; (event = greenroom_item(events, i)); i++)
      if (strcmp(greenroom_text(event, "event"), "line") == 0) puts(greenroom_text(event, "text"));
    greenroom_data_free(events);
  }
  greenroom_game_free(game);
  greenroom_project_free(project);
}
