#include <algorithm>
#include <chrono>
#include <map>
#include <stdexcept>
#include <thread>

#include "core/parallel.hpp"
#include "parallel/scheduler.hpp"
#include "ranks.hpp"
#include "support/catch.hpp"

namespace epitome::parallel {
namespace {

using testing::team;

/// Runs the tasks 0, 3, 6 and so on.
void run_tasks(std::uint64_t count, TaskFunction const& function,
               std::function<void(Results const&)> const& on_results) {
    if (team().rank() != 0) {
        work(team(), function);
        return;
    }
    Backlog const backlog{count, [dealt = Task{0}]() mutable { return 3 * dealt++; }};
    coordinate(team(), function, backlog, on_results, [] {});
}

void square(Task task, Row& row, std::stop_token const& /*stop*/) {
    row.values = {static_cast<double>(task), static_cast<double>(task * task)};
}

/// Checks on rank 0 that each task gives the row of `square`, exactly once.
void check_squares(std::uint64_t count, TaskFunction const& function) {
    std::vector<int> times_right(count);
    std::uint64_t received = 0;
    run_tasks(count, function, [&](Results const& results) {
        received += results.size();
        for (std::size_t i = 0; i < results.tasks.size(); ++i) {
            auto const task = static_cast<double>(results.tasks[i]);
            times_right.at(results.tasks[i] / 3) +=
                results.values[2 * i] == task && results.values[2 * i + 1] == task * task;
        }
    });
    if (team().rank() == 0) {
        CHECK(received == count);
        CHECK(std::ranges::count(times_right, 1) == std::ssize(times_right));
    }
}

TEST_CASE("each task runs exactly once, however many there are") {
    for (std::uint64_t const count : {0, 1, 2, 7, 200'000}) {
        check_squares(count, square);
    }
}

TEST_CASE("tasks that a rank returns behind a slow one still run exactly once") {
    check_squares(3'000, [](Task task, Row& row, std::stop_token const& stop) {
        if (task % 3'000 == 300) {
            std::this_thread::sleep_for(std::chrono::milliseconds(300));
        }
        square(task, row, stop);
    });
}

TEST_CASE("a task that throws gives its message, cut between letters, and the rest go on") {
    std::string const long_message = std::string(max_message_bytes - 1, 'x') + "é";
    auto const function = [&](Task task, Row& row, std::stop_token const& stop) {
        square(task, row, stop);
        if (task % 2 == 0) {
            throw std::runtime_error(task == 0 ? long_message : "even");
        }
    };
    std::map<std::string, int> messages;
    std::size_t values = 0;
    run_tasks(100, function, [&](Results const& results) {
        values += results.values.size();
        for (auto const& failure : results.failures) {
            ++messages[failure.message];
        }
    });
    if (team().rank() == 0) {
        CHECK(values == 100);
        CHECK(messages["even"] == 49);
        CHECK(messages[std::string(max_message_bytes - 1, 'x')] == 1);
    }
}

TEST_CASE("a failure on rank 0 releases the other ranks") {
    auto const run = [] {
        run_tasks(1'000'000, square, [](Results const&) { throw std::runtime_error("disk full"); });
    };
    if (team().rank() == 0) {
        CHECK_THROWS_WITH(run(), "disk full");
    } else {
        run();
    }
    check_squares(10, square);
}

TEST_CASE("bytes of any length reach all ranks in pieces") {
    for (std::size_t const length : {0, 1, 7, 8, 100}) {
        std::string expected;
        for (std::size_t i = 0; i < length; ++i) {
            expected += static_cast<char>(i);
        }
        std::string bytes = team().rank() == 0 ? expected : "stale";
        team().broadcast(bytes, 7);
        CHECK(bytes == expected);
    }
}

TEST_CASE("the ranks of a node share its cores") {
    using Masks = std::vector<std::vector<int>>;
    std::vector<int> const six = {0, 1, 2, 3, 4, 5};
    CHECK(share_of_cores(Masks{six}, 0) == 6);
    CHECK(share_of_cores(Masks{six, six, six}, 1) == 2);
    CHECK(share_of_cores(Masks{{0, 1, 2}, {3}, {3}}, 0) == 3);
    CHECK(share_of_cores(Masks{{0, 1, 2}, {3}, {3}}, 2) == 1);
    int const share = team().share_of_cores();
    CHECK((share >= 1 && share <= epitome::thread_count({})));
}

}  // namespace
}  // namespace epitome::parallel
