#include "scenario_kit/bot.hpp"

#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>

#include <mutex>
#include <stdexcept>
#include <utility>

#include "engine/app/engine.hpp"
#include "store/tasks.hpp"
#include "support/failing_tasks.hpp"

namespace mergebot::scenario {

class Bot::Log final : public spdlog::sinks::base_sink<std::mutex> {
 public:
  std::string text() {
    const std::scoped_lock lock(mutex_);
    return text_;
  }

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    text_ += fmt::format("[{}] {}\n", spdlog::level::to_string_view(message.level), message.payload);
  }
  void flush_() override {}

  std::string text_;
};

Bot::Bot(config::Service configuration, Clock& clock)
    : configuration_(std::move(configuration)), clock_(clock), log_(std::make_shared<Log>()) {
  spdlog::set_default_logger(std::make_shared<spdlog::logger>("scenario", log_));
  spdlog::set_level(spdlog::level::debug);
}

Bot::~Bot() = default;

void Bot::start() {
  stop();
  service_ = std::make_unique<server::Service>(configuration_, clock_);
}

void Bot::stop() { service_.reset(); }

std::string Bot::url() const {
  if (!running()) throw std::logic_error("the bot is stopped");
  return fmt::format("http://127.0.0.1:{}", service_->port());
}

bool Bot::run_next_task() { return running() && service_->engine().run_next_task(); }

std::optional<Instant> Bot::next_due() const {
  if (!running()) return std::nullopt;
  return service_->store().read([&](store::Db& db) { return store::next_due_after(db, clock_.now()); });
}

Strings Bot::failing_tasks() const { return running() ? service_->store().read(testing::failing_tasks) : Strings(); }

std::string Bot::log() const { return log_->text(); }

}  // namespace mergebot::scenario
