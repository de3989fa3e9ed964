from django.urls import include, path

from advisor.views import (
    compare,
    decisions,
    explore,
    home,
    model_prices,
    options,
    questions,
    run_logs,
    saving,
    shapes,
    side_by_side,
    slides,
    task,
    token_estimate,
    workings,
)

one_decision = [
    path("", decisions.decision, name="decision"),
    path("questions/<slug:key>/", questions.question, name="question"),
    path("open-bill/working/", questions.bill_working, name="bill_working"),
    path("answers/", questions.answers, name="answers"),
    path("verdict/", questions.verdict, name="verdict"),
    path("compare/", compare.compare, name="compare"),
    path("task/", task.task, name="task"),
    path("models/", model_prices.models, name="models"),
    path("models/<slug:key>/pick/", model_prices.pick_model, name="pick_model"),
    path("options/", options.add_option, name="add_option"),
    path("options/<slug:key>/", options.option, name="option"),
    path("options/<slug:key>/models/", side_by_side.side_by_side, name="side_by_side"),
    path("steps/<slug:key>/log/", run_logs.import_log, name="import_log"),
    path("explore/", explore.explore, name="explore"),
    path("working/", workings.working, name="working"),
    path("present/<slug:name>/", slides.slide, name="slide"),
    path("save/", saving.save_record, name="save_record"),
    path("download/", decisions.download_decision, name="download_decision"),
    path("copy/", decisions.copy_decision, name="copy_decision"),
    path("archive/", decisions.archive_decision, name="archive_decision"),
    path("undo/", decisions.undo, name="undo"),
    path("what-if/", decisions.what_if, name="what_if"),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("decisions/<int:pk>/", include(one_decision)),
    path("shapes/", shapes.shapes, name="shapes"),
    path("tokens/", token_estimate.estimate, name="estimate"),
    path("vendor/", run_logs.vendor, name="vendor"),
    path("vendor/runs.csv", run_logs.template, name="runs_template"),
    path("imports/<slug:token>/progress/", run_logs.progress, name="import_progress"),
]
