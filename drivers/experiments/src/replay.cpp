#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "config/yaml.hpp"
#include "experiments/stored_runs.hpp"
#include "storage/kept.hpp"
#include "storage/saved_run.hpp"
#include "task_runner.hpp"

namespace epitome::experiments {
namespace {

/// The code that the task calls.
std::vector<Code> code_of_task(Plan const& plan, Coordinates const& at) {
    auto named = plan.code_in(plan.methods().at(at.method));
    std::ranges::copy(plan.code_in(plan.instances().at(at.instance)), std::back_inserter(named));
    std::vector<Code> used;
    for (auto const& code : plan.code()) {
        if (std::ranges::count(named, &code) > 0 || code.role == Code::Role::measure) {
            used.push_back(code);
        }
    }
    return used;
}

/// Guards the files of all tasks, although only those of one are read.
void note_files_of(Plan const& plan) {
    for (std::size_t index = 0; index < plan.instances().size(); ++index) {
        auto const instance = plan.instances().at(index);
        for (auto const& key : instance.keys()) {
            if (key.type == Type::paths && instance.has(key.name)) {
                std::ranges::for_each(instance.paths(key.name), io::note_input);
            }
        }
    }
}

/// The stored experiment, with only the files that one task needs.
SharedExperiment load_from(io::Path const& folder, Manifest const& manifest, Task task,
                           Messenger const& warn) {
    auto const experiment = std::make_shared<Experiment>(
        config::parse_yaml(manifest.config, folder / "(the stored config)"), Shard{});
    auto const& plan = experiment->plan;
    if (task >= plan.task_count()) {
        throw InputError(fmt::format("there is no task {}: they are numbered from 0 to {}", task,
                                     plan.task_count() - 1));
    }
    auto const at = plan.locate(task);
    auto const instance = plan.instances().at(at.instance);
    auto const code = code_of_task(plan, at);
    note_files_of(plan);
    experiment->code = CodeFiles::read(code, folder);
    load_data(plan, instance, experiment->data, warn);
    auto const identity = data_identity(plan.instances(), instance);
    if (experiment->data[identity].fingerprint !=
        parse_fingerprints(manifest.data_sets)[identity]) {
        throw InputError({folder.string()},
                         fmt::format("the data of {} has changed since the run", identity));
    }
    auto stored_code = parse_fingerprints(manifest.code);
    for (auto const& [title, fingerprint] :
         parse_fingerprints(experiment->code.fingerprints(code))) {
        if (stored_code.contains(title) && stored_code[title] != fingerprint) {
            warn(fmt::format("the {} has changed since the run", title));
        }
    }
    return experiment;
}

SharedExperiment find_and_load(ReplayRequest const& request, Manifest const& manifest,
                               Messenger const& warn) {
    std::vector<io::Path> folders = {manifest.folder, absolute(request.results).parent_path(), "."};
    if (!request.folder.empty()) {
        folders = {request.folder};
    }
    std::erase(folders, "");
    std::optional<Message> first_fault;
    for (auto const& folder : folders) {
        try {
            return load_from(absolute(folder), manifest, request.task, warn);
        } catch (InputError const& error) {
            if (error.location().file.empty()) {
                throw;
            }
            first_fault = first_fault.value_or(error.message());
        }
    }
    throw InputError(first_fault->worded(as_key) +
                     ". --folder says where the config's paths start");
}

std::vector<double> without_rank(std::span<double const> row) {
    std::vector<double> values(row.begin(), row.end());
    values.erase(values.end() - 2);
    return values;
}

std::vector<double> stored_values(SavedRun const& run, Task task, Messenger const& warn) {
    std::vector<double> values;
    auto const open_file = [&](Manifest const& manifest, io::Path const& /*source*/) {
        // Beside a journal, the results file may be of an earlier config.
        bool const is_current = manifest.config == run.manifest().config;
        return [&, is_current, width = manifest.row_width()](Results const& results, double) {
            auto const found = std::ranges::find(results.tasks, task);
            if (is_current && values.empty() && found != results.tasks.end()) {
                auto const row = static_cast<std::size_t>(found - results.tasks.begin());
                values = without_rank(std::span(results.values).subspan(row * width, width));
            }
        };
    };
    static_cast<void>(run.read(open_file, warn));
    return values;
}

}  // namespace

ReplayReport replay(ReplayRequest const& request, Messenger const& warn) {
    auto const run = open_runs({&request.results, 1}).front();
    auto const experiment = find_and_load(request, run.manifest(), warn);
    auto const& plan = experiment->plan;
    auto const at = plan.locate(request.task);
    ReplayReport report{
        .setting = fmt::format("{}, repeat {}", plan.describe(at.instance, at.method), at.repeat),
        .names = plan.figures(),
        .stored = stored_values(run, request.task, warn)};
    report.names.insert(report.names.end(), {"seconds", "peak_mb"});

    bool const exports = !request.output.empty();
    auto const input = request.output / "input.npy";
    auto const answer = request.output / "answer.npy";
    if (exports) {
        std::error_code ignored;
        create_directories(request.output, ignored);
        io::check_output(input, {&request.results, 1});
        io::check_output(answer, {&request.results, 1});
        remove(answer, ignored);  // Another task's must not stand beside this input.
    }
    RunnerOptions const options{0, request.threads, true, request.in_process ? 0 : plan.timeout()};
    auto const runner = (request.in_process ? make_local_runner : make_runner)(experiment, options);
    parallel::Row row;
    try {
        if (exports) {
            runner->carry_out({Order::Kind::input, request.task}, row, {request.threads});
            io::write_file(input, row.attachment);
        }
        runner->carry_out({Order::Kind::run, request.task}, row, {request.threads});
    } catch (std::runtime_error const& error) {
        report.failure = error.what();
        return report;
    }
    report.values = without_rank(row.values);
    if (exports) {
        auto const values = Kept::in(row.attachment).numbers();
        io::write_file(answer, npy_file_of(array_argument<std::int32_t>(values, {values.size()})));
    }
    return report;
}

}  // namespace epitome::experiments
