from django.urls import path

from advisor.accounts.views import invitation, own_account, people, sign_in, sso

urlpatterns = [
    path("sign-in/", sign_in.sign_in, name="sign_in"),
    path("sign-out/", sign_in.sign_out, name="sign_out"),
    path("sso/start/", sso.start, name="sso_start"),
    path("sso/callback/", sso.callback, name="sso_callback"),
    path("join/<slug:token>/", invitation.accept, name="invitation"),
    path("account/", own_account.account, name="account"),
    path("account/password/", own_account.change_password, name="change_password"),
    path("people/", people.people, name="people"),
    path("people/<int:pk>/", people.person, name="person"),
    path("people/<int:pk>/reset-link/", people.make_reset_link, name="person_reset_link"),
    path("people/<int:pk>/remove/", people.remove, name="person_remove"),
    path("invitations/<int:pk>/withdraw/", people.withdraw, name="invitation_withdraw"),
]
