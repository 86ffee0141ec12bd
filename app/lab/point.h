#pragma once

#include "lab/lab_result.h"
#include "lab/worker/client.h"

namespace atlas::lab {

/// The names in sight at one point of a sweep, at one size.
class PointScope {
public:
    /// Values of `scale`. It lies between them where the large run does not fit the GPU.
    static constexpr double smallRun = 0;
    static constexpr double largeRun = 1;

    PointScope(const LabResult& plan, const hardware::Device& device, const SeriesPlan& series, double swept,
               double scale, bool awkward = false);

    Scope& scope() { return scope_; }
    Job job() const;

private:
    const Lab& lab_;
    const SeriesPlan& series_;
    Scope scope_;
    bool small_;
};

LaunchResult runJob(WorkerClient& worker, const Job& job);

/// Runs both sizes of a point, and works out what the lab file says of them.
Point runPoint(WorkerClient& worker, const LabResult& plan, const SeriesPlan& series, double swept);

/// A rung's counter at that point, which may be another rung's.
double counterAt(const LabResult& result, const Series& series, const Point& point, const Rung& rung);

/// The name of every figure that a point has.
Strings figureNames();

} // namespace atlas::lab
