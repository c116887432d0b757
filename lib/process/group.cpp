#include "process/group.hpp"

#include <spawn.h>
#include <sys/wait.h>

#include <csignal>
#include <stdexcept>
#include <vector>

namespace mergebot::process {
namespace {

void require_zero(int error, const std::string& what) {
  if (error != 0) throw std::system_error(error, std::generic_category(), what);
}

struct SpawnSettings {
  SpawnSettings() {
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
  }
  ~SpawnSettings() {
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
  }
  SpawnSettings(const SpawnSettings&) = delete;
  SpawnSettings& operator=(const SpawnSettings&) = delete;

  posix_spawn_file_actions_t actions{};
  posix_spawnattr_t attributes{};
};

std::vector<char*> pointers_to(const Strings& strings) {
  std::vector<char*> pointers;
  for (const auto& text : strings) {
    if (text.find('\0') != std::string::npos) throw std::invalid_argument("An argument or variable holds a NUL.");
    pointers.push_back(const_cast<char*>(text.c_str()));
  }
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

Group::Group() : lifeline_(make_pipe()) {
  const int reader = lifeline_.reader.get();
  // While id_ is 0, a new process leads a new group.
  id_ =
      start({.arguments = {"/bin/sh", "-c", "trap '' TERM HUP; read line; kill -s KILL 0"}}, {reader, reader, reader});
  lifeline_.reader.close();
}

Group::~Group() {
  signal(SIGKILL);
  // As process 1 of a container, we also inherit the group's orphans.
  while (waitpid(-id_, nullptr, 0) > 0 || errno == EINTR) {
  }
}

void Group::signal(int number) const { kill(-id_, number); }

pid_t Group::start(const Command& command, const std::array<int, 3>& streams) const {
  if (command.arguments.empty()) throw std::invalid_argument("There is no program to run.");
  const std::string what = "cannot run " + command.arguments.front();

  SpawnSettings settings;
  for (int target = 0; target < 3; ++target) {
    require_zero(posix_spawn_file_actions_adddup2(&settings.actions, streams[target], target), what);
  }
  require_zero(posix_spawn_file_actions_addclosefrom_np(&settings.actions, 3), what);
  if (!command.directory.empty()) {
    require_zero(posix_spawn_file_actions_addchdir_np(&settings.actions, command.directory.c_str()), what);
  }

  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&settings.attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&settings.attributes, &signals);
  posix_spawnattr_setpgroup(&settings.attributes, id_);
  posix_spawnattr_setflags(&settings.attributes,
                           POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);

  Strings variables;
  for (const auto& [name, value] : command.environment) variables.emplace_back(name).append("=").append(value);

  pid_t child = 0;
  require_zero(posix_spawnp(&child, command.arguments.front().c_str(), &settings.actions, &settings.attributes,
                            pointers_to(command.arguments).data(), pointers_to(variables).data()),
               what);
  return child;
}

}  // namespace mergebot::process
