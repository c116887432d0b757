#pragma once

#include <map>
#include <string>
#include <string_view>

#include "engine/app/wiring.hpp"

namespace mergebot::engine {

/// Hands each task to the part of the engine whose duty it is, with that part's ports.
class Dispatcher final : public Handler {
 public:
  explicit Dispatcher(Parts& parts);

  Step run(const store::Task& task) override;
  Instant deadline(const store::Task& task) override;
  Step give_up(const store::Task& task, const std::string& error) override;
  void ran(const store::Task& task, std::string_view result, Instant began) override;
  std::string describe(const store::Task& task) override;

 private:
  template <typename Ports, typename Pick>
  void serve(const Duties<Ports>& duties, Pick ports);

  Parts& parts_;
  std::map<std::string_view, Duty<Wiring>> duties_;
};

}  // namespace mergebot::engine
