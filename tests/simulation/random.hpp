#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>

namespace mergebot::simulation {

/// The standard's distributions differ between libraries, so none is used. Draw at most once in an argument list:
/// compilers differ in the order of those.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  [[nodiscard]] int below(std::size_t limit) { return static_cast<int>(engine_() % limit); }
  [[nodiscard]] int between(int least, int most) { return least + below(most - least + 1); }
  [[nodiscard]] bool percent(int chance) { return below(100) < chance; }
  [[nodiscard]] bool per_mille(int chance) { return below(1000) < chance; }

  template <typename Value>
  [[nodiscard]] Value one_of(std::initializer_list<Value> values) {
    return values.begin()[below(values.size())];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace mergebot::simulation
