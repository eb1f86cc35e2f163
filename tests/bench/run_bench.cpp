/// Two baselines for bench_run.py. Each prints JSON.
///
///   run_bench loop CONFIG                       the tasks in a plain loop, with nothing stored
///   mpirun -n 2 run_bench flood CONFIG OUT SIZE the real coordinator and journal, fed reports of
///                                               SIZE tasks as fast as they take them
#include <chrono>
#include <string>
#include <thread>

#include <fmt/format.h>

#include "config/yaml.hpp"
#include "mail.hpp"
#include "parallel/scheduler.hpp"
#include "plan/inspection.hpp"
#include "storage/store.hpp"
#include "system/system.hpp"
#include "task_runner.hpp"

namespace epitome::experiments {
namespace {

void plain_loop(std::shared_ptr<Experiment> const& experiment) {
    static_cast<void>(inspect(experiment->plan, experiment->data, {}, [](std::string const&) {}));
    auto const run = task_function(experiment, 0, 1);
    parallel::Row row;
    for (Task task = 0; task < experiment->plan.task_count(); ++task) {
        run(task, row, {});
    }
    fmt::print("{{\"tasks\": {}}}\n", experiment->plan.task_count());
}

/// Stands for many ranks: it keeps many requests open, and answers each batch at once.
void flood(Plan const& plan, std::uint64_t batch_size) {
    constexpr int open_requests = 64;
    for (int i = 0; i < open_requests; ++i) {
        parallel::send_report({.wanted = batch_size});
    }
    while (true) {
        auto const batch = parallel::receive_batch();
        if (batch && batch->empty()) {
            parallel::send_report({.is_last = true});
            return;
        }
        if (batch) {
            std::vector<double> const values(batch->size() * plan.row_width());
            parallel::send_report({.results = {*batch, values}, .wanted = batch_size});
        }
    }
}

void coordinate(parallel::MpiTeam const& team, Plan const& plan, io::Path const& output) {
    Destination const destination(output, {});
    Store store(destination, plan, manifest_of(plan));
    store.open();
    auto const own_task = [&](Task, parallel::Row& row, std::stop_token const&) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        row.values.resize(plan.row_width());
    };
    std::uint64_t reports = 0;
    double const start = thread_seconds();
    auto const add = [&](Results const& results) {
        store.add(results);
        ++reports;
    };
    parallel::coordinate(team, own_task,
                         {plan.task_count(), [task = Task{0}]() mutable { return task++; }}, add,
                         [] {});
    fmt::print("{{\"reports\": {}, \"tasks\": {}, \"cpu\": {}}}\n", reports, plan.task_count(),
               thread_seconds() - start);
}

void run_bench(std::span<char* const> words) {
    std::vector<std::string> const arguments(words.begin(), words.end());
    auto const experiment =
        std::make_shared<Experiment>(config::load(arguments.at(2), {}), Shard{});
    parallel::MpiTeam const team(words, parallel::Joining::even_in_script);
    if (arguments.at(1) == "loop") {
        plain_loop(experiment);
    } else if (team.rank() == 0) {
        coordinate(team, experiment->plan, arguments.at(3));
    } else {
        flood(experiment->plan, std::stoull(arguments.at(4)));
    }
}

}  // namespace
}  // namespace epitome::experiments

int main(int argc, char** argv) {
    try {
        epitome::experiments::run_bench({argv, argv + argc});
    } catch (std::exception const& error) {
        std::fputs(error.what(), stderr);
        return 1;
    }
}
