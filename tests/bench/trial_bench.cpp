// Times the four jobs on a table that is read already, and prints their seconds as JSON:
//
//   trial_bench TABLE trial
//   trial_bench TABLE SAMPLE_ROWS
//
// The outcome is the column y.
#include <algorithm>
#include <ctime>
#include <exception>
#include <limits>
#include <string>
#include <tuple>

#include <fmt/format.h>

#include "epitome/jobs/effect_job.hpp"
#include "epitome/jobs/estimate_job.hpp"
#include "hdf5/tables.hpp"

namespace {

using namespace epitome;

/// The least processor time of three calls. Each gets a copy of the request, made beforehand.
template <class Request, class Job>
double seconds_of(Request const& request, Job const& job) {
    auto least = std::numeric_limits<std::clock_t>::max();
    for (int repeat = 0; repeat < 3; ++repeat) {
        auto own = request;
        auto const start = std::clock();
        job(std::move(own));
        least = std::min(least, std::clock() - start);
    }
    return static_cast<double>(least) / CLOCKS_PER_SEC;
}

void time_trial(NamedTable const& table) {
    SplitRequest design{.table = table, .selection = {.ignore = {"y"}}, .folds = 2};
    design.options.is_allocation = true;
    design.options.execution.threads = 1;
    SplitReport arms;
    double const first = seconds_of(design, [&](auto own) { arms = run_split(std::move(own)); });
    EffectRequest const request{.design = design,
                                .record = record_of(arms, 0, {}),
                                .labels = arms.labels,
                                .label_names = {"0", "1"},
                                .outcome = "y"};
    fmt::print("[{}, {}]\n", first,
               seconds_of(request, [](auto own) { std::ignore = run_effect(std::move(own)); }));
}

void time_survey(NamedTable const& table, std::string const& rows) {
    SampleRequest const design{
        .table = table, .rows = rows, .selection = {.ignore = {"y"}}, .execution = {1}};
    EstimateRequest request{.frame = table, .outcome = "y", .execution = {1}};
    double const first =
        seconds_of(design, [&](auto const& own) { request.sample = run_sample(own).sample; });
    fmt::print("[{}, {}]\n", first,
               seconds_of(request, [](auto const& own) { std::ignore = run_estimate(own); }));
}

}  // namespace

int main(int count, char** words) try {
    if (count != 3) {
        throw InputError("give a table, and then the word trial or a sample's rows");
    }
    auto const table = hdf5::read_table(words[1]);
    std::string const job = words[2];
    job == "trial" ? time_trial(table) : time_survey(table, job);
} catch (std::exception const& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
