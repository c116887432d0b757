#pragma once

#include <string>

#include "simulation/oracle.hpp"
#include "simulation/random.hpp"
#include "store/documents.hpp"
#include "store/store.hpp"

namespace mergebot::simulation {

/// Chooses the policy and puts it in its place. Later pauses the bot, and breaks and mends the policy's files.
class Admin {
 public:
  Admin(store::Store& store, Hub& hub, Oracle& oracle, Random& random, Journal& journal)
      : store_(store), hub_(hub), oracle_(oracle), books_(oracle.books), random_(random), journal_(journal) {}

  /// Also makes the repository's first commit.
  void set_up();
  /// Mostly does nothing, and returns false.
  bool maybe_act();
  void set_paused(bool paused);

 private:
  [[nodiscard]] std::string choose_settings();
  void save(const std::string& subject, store::DocumentKind kind, const std::string& text);
  void break_policy();
  void write_policy(const Files& files);

  store::Store& store_;
  Hub& hub_;
  Oracle& oracle_;
  Books& books_;
  Random& random_;
  Journal& journal_;
  Files sound_;
};

}  // namespace mergebot::simulation
