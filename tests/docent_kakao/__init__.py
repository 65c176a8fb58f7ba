"""Tests of the KakaoTalk bridge."""
