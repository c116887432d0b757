#include <unistd.h>

#include <exception>
#include <iostream>

#include "demo/acts.hpp"
#include "demo/interrupt.hpp"

int main(int argc, char** argv) {
  using namespace mergebot::demo;
  if (argc != 2 || access(argv[1], X_OK) != 0) {
    std::cerr
        << "usage: mergebot_demo PATH_TO_MERGEBOT\nThe path is that of the built program, such as build/mergebot.\n";
    return 2;
  }
  catch_interrupts();
  try {
    Stage stage(argv[1]);
    stage.set_up();
    play_acts(stage);
    if (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO)) hand_over(stage);
    return 0;
  } catch (const Interrupted& interruption) {
    std::cout << '\n';
    return 128 + interruption.signal;
  } catch (const std::exception& error) {
    std::cerr << "The demo failed: " << error.what() << '\n';
    return 1;
  }
}
