#include "crew.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "console.hpp"
#include "memory.hpp"

namespace epitome::cli {
namespace {

/// Every exchange starts with a vote on whether a rank has failed. A failed rank joins the next.
struct OtherRankFailed {};

// A failure travels as one of these letters, and then its message.
constexpr char input_failure = 'i';
constexpr char whole_table_failure = 'w';
constexpr char other_failure = 'e';

}  // namespace

Team Crew::team() const {
    return {world_ != nullptr ? static_cast<std::size_t>(world_->rank()) : 0,
            world_ != nullptr ? static_cast<std::size_t>(world_->size()) : 1,
            [this](std::vector<std::string> letters) { return exchange(std::move(letters)); }};
}

std::vector<std::string> Crew::exchange(std::vector<std::string> letters) const {
    if (world_ == nullptr) {
        return letters;
    }
    if (world_->any(false)) {
        throw OtherRankFailed();
    }
    try {
        return world_->exchange(std::move(letters));
    } catch (std::bad_alloc const& error) {
        say("epitome: " + out_of_memory_message(error));
        world_->abort(static_cast<int>(ExitStatus::failed));
    }
}

void Crew::together(std::function<void()> const& work) const {
    if (world_ == nullptr) {
        work();
        return;
    }
    auto const on_this_rank = [&](std::string const& cause) {
        return fmt::format("{}rank {}: {}", other_failure, world_->rank(), cause);
    };
    std::string failure;
    bool has_voted = false;
    try {
        work();
    } catch (OtherRankFailed const&) {
        has_voted = true;
    } catch (InputError const& error) {
        failure = input_failure + std::string(error.what());
    } catch (NeedsWholeTable const& error) {
        failure = whole_table_failure + std::string(error.what());
    } catch (std::bad_alloc const& error) {
        failure = on_this_rank(out_of_memory_message(error));
    } catch (std::exception const& error) {
        failure = on_this_rank(error.what());
    }
    if (!has_voted && !world_->any(!failure.empty())) {
        return;
    }
    if (auto const all = world_->gather(failure); leads()) {
        failure = *std::ranges::find_if_not(all, &std::string::empty);
    }
    world_->broadcast(failure);
    if (failure.front() == input_failure) {
        throw InputError(failure.substr(1));
    }
    if (failure.front() == whole_table_failure) {
        throw NeedsWholeTable(failure.substr(1));
    }
    throw EnvironmentError(failure.substr(1));
}

}  // namespace epitome::cli
