from django.urls import include, path

from advisor.views import actuals, amending, decision_log, house, importing, memo, price_shock, records, shared

one_record = [
    path("", records.record, name="record"),
    path("revisions/<int:number>/", records.record, name="revision"),
    path("revisions/<int:number>/working/", records.revision_working, name="revision_working"),
    path("revisions/<int:number>/memo/", memo.revision_memo, name="memo"),
    path("compare/", records.compare_revisions, name="compare_revisions"),
    path("amend/", amending.amend, name="amend"),
    path("restore/", amending.restore, name="restore_record"),
    path("supersede/", records.supersede, name="supersede"),
    path("share/", records.share, name="share"),
    path("export/<slug:kind>/", records.export, name="export"),
    path("actuals/", actuals.actuals, name="actuals"),
    path("actuals/log/", importing.import_actual_log, name="import_actual_log"),
]

urlpatterns = [
    path("records/", decision_log.records, name="records"),
    path("records/what-if/", price_shock.price_shock, name="price_shock"),
    path("house-defaults/", house.house_defaults, name="house_defaults"),
    path("records/<int:pk>/", include(one_record)),
    path("shared/<slug:token>/", shared.shared, name="shared"),
    path("shared/<slug:token>/memo/", shared.shared_memo, name="shared_memo"),
    path("shared/<slug:token>/working/", shared.shared_working, name="shared_working"),
]
