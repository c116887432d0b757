#include "sandbox/traffic.hpp"

#include <algorithm>
#include <optional>
#include <thread>
#include <utility>

#include "base/wildcard.hpp"
#include "http/server.hpp"

namespace mergebot::sandbox {
namespace {

bool is_write(const std::string& method, const std::string& path) {
  return method != "GET" && !path.ends_with("/git-upload-pack") && !path.ends_with("/access_tokens");
}

}  // namespace

void Traffic::inject(Fault fault) {
  const std::scoped_lock lock(mutex_);
  traps_.push_back({.fault = std::move(fault)});
}

void Traffic::before(std::string method, std::string path, std::function<void()> action) {
  const std::scoped_lock lock(mutex_);
  traps_.push_back({.fault = {.method = std::move(method), .path = std::move(path)}, .action = std::move(action)});
}

void Traffic::before_write(int nth, bool served, std::function<void()> action) {
  const std::scoped_lock lock(mutex_);
  write_trap_ = Trap{.action = std::move(action)};
  write_fault_ = {.status = http::hang_up, .after_effect = served};
  writes_until_trap_ = nth;
}

void Traffic::heal() {
  const std::scoped_lock lock(mutex_);
  std::erase_if(traps_, [](const Trap& trap) { return trap.met; });
}

Strings Traffic::unmet() const {
  const std::scoped_lock lock(mutex_);
  Strings found;
  for (const auto& trap : traps_) {
    if (!trap.met) found.push_back(trap.fault.method + " " + trap.fault.path);
  }
  return found;
}

std::vector<Exchange> Traffic::exchanges() const {
  const std::scoped_lock lock(mutex_);
  return exchanges_;
}

int Traffic::count(const std::string& method, const std::string& path) const {
  const std::scoped_lock lock(mutex_);
  return static_cast<int>(std::count_if(exchanges_.begin(), exchanges_.end(), [&](const Exchange& exchange) {
    return exchange.method == method && matches_wildcard(path, exchange.path);
  }));
}

Strings Traffic::writes() const {
  Strings found;
  for (const auto& exchange : exchanges()) {
    if (is_write(exchange.method, exchange.path)) found.push_back(exchange.method + " " + exchange.path);
  }
  return found;
}

Strings Traffic::mistakes() const {
  const std::scoped_lock lock(mutex_);
  return mistakes_;
}

void Traffic::note_mistake(std::string what) {
  const std::scoped_lock lock(mutex_);
  mistakes_.push_back(std::move(what));
}

std::vector<Traffic::Trap> Traffic::spring(const std::string& method, const std::string& path) {
  const std::scoped_lock lock(mutex_);
  std::vector<Trap> sprung;
  if (write_trap_ && is_write(method, path) && --writes_until_trap_ == 0) {
    return {*std::exchange(write_trap_, std::nullopt), Trap{.fault = write_fault_}};
  }
  for (auto& trap : traps_) {
    if (trap.fault.times == 0 || trap.fault.method != method || !matches_wildcard(trap.fault.path, path)) continue;
    --trap.fault.times;
    trap.met = true;
    sprung.push_back(trap);
    if (!trap.action) break;  // A request has one answer, so later faults wait for the next.
  }
  return sprung;
}

void Traffic::set_latency(Duration latency) {
  std::vector<std::jthread> joined_after_unlocking;
  const std::scoped_lock lock(mutex_);
  latency_ = latency;
  joined_after_unlocking.swap(delayed_);
}

void Traffic::after_latency(std::function<void()> serve) {
  if (const std::scoped_lock lock(mutex_); latency_ != Duration::zero()) {
    delayed_.emplace_back([latency = latency_, serve = std::move(serve)] {
      std::this_thread::sleep_for(latency);
      serve();
    });
    return;
  }
  serve();
}

http::Response Traffic::pass(const http::Request& request, const std::function<http::Response()>& serve) {
  const std::string path = request.target.substr(0, request.target.find('?'));
  std::optional<Fault> fault;
  for (const auto& trap : spring(request.method, path)) {
    if (trap.action) {
      trap.action();
    } else {
      fault = trap.fault;
    }
  }
  http::Response response;
  if (!fault || fault->after_effect) response = serve();
  if (fault) response = {fault->status, fault->headers, R"({"message":")" + fault->message + "\"}"};

  const std::scoped_lock lock(mutex_);
  exchanges_.push_back({request.method, path, response.status});
  return response;
}

}  // namespace mergebot::sandbox
